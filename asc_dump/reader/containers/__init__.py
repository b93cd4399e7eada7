"""The kinds of file that hold records: one module each, and the table that picks among them."""
