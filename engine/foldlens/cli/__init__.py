"""The `foldlens` command."""
