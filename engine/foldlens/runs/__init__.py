"""A run in memory and as a folder. NumPy only, since PyMOL reads runs too."""
