"""The engine for kernels written in Python: how their threads run, and how their accesses are seen."""
