"""Building an operator's kernel for one choice of types and tiling key, and launching it."""
