"""The memory checks: arrays that tell of each access, and the rules by which two accesses race."""
