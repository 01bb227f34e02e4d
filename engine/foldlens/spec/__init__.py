"""Requests, sites and residues, as frozen dataclasses. Standard library only."""
