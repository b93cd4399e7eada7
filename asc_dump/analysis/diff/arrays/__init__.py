"""Plain arrays: golden data and outputs, in memory or in files."""
