"""Exported figures, drawn with Matplotlib."""
