"""Device faults: which are alike, where in the source they lie, and what is likely to have caused them."""
