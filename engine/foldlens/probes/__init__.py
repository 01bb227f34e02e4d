"""Linear probes that read final distances from the pair representation (section 4.15)."""
