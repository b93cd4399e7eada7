"""The reports of a kernel that crashed or hung: one file for each family of lines, and `table` to pick among them."""
