"""Comparing a run with another run, or with golden data."""
