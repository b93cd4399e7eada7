// Its test needs no host code.
