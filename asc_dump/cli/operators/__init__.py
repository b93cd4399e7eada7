"""asc-dump simulate, for an operator project."""
