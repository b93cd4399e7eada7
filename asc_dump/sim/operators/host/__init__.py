"""Building and running an operator's host code: its definition, inference and tiling."""
