"""Finding the records in a span of binary data, and going on after damage."""
