"""Compiled kernels: their names as people write them, and the source line behind an address."""
