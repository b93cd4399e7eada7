"""`--follow`: reading files while they are still being written."""
