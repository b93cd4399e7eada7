"""Operator projects: running their host code, and building and launching their kernels."""
