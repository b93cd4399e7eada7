"""What `inspect` says went wrong, why, and what to do next."""
