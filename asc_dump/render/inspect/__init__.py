"""The views of `inspect`."""
