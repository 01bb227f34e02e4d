"""Weight files, and the models that foldlens knows by name."""
