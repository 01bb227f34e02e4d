"""The Qt panel. It reads the workspace, and changes it only by logged commands."""
