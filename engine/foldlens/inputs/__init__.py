"""From what users bring to what the network reads."""
