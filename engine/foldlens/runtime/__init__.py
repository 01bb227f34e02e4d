"""One hooked pass of a loaded network, on a device."""
