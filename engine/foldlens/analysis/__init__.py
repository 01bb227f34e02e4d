"""Pure functions on coordinates, distances and sequences. Lengths are in angstroms."""
