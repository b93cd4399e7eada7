"""What the bytes mean: schemas, the fast forms derived from them, element types and record encoding."""
