"""The engine as a process that serves one client."""
