"""Pure functions on alignments."""
