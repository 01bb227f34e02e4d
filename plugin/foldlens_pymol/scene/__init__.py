"""What a run looks like in the viewer. Only objects that foldlens made are ever changed."""
