"""Starts a worker and talks to it. Standard library and NumPy only."""
