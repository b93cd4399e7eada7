"""Writing to disk: results that are never left half written, and temporary files."""
