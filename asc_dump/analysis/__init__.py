"""Records in, facts out: selection, folding, the verdict, a ring's health and comparison."""
