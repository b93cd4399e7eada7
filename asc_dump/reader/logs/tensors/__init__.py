"""Tensors, from the lines that the console and the plog have for them."""
