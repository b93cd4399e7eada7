"""A kernel's unit tests, which lie in its operator's tests/ folder and use the vendor's CPU debugging."""
