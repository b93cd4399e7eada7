"""What the simulator's engines share: launch limits, rings and their host, and findings as data."""
