"""The facts that `inspect` reports: the state of each ring, and what happened to the kernel."""
