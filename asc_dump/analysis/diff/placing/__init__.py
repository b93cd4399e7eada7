"""Where each dumped tensor lies in the golden data."""
