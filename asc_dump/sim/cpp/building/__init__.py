"""From the user's sources to a cached executable."""
