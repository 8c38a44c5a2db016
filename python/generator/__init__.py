"""Writes the extension's bindings and type stubs from the public headers."""
