"""A comparison, as a report and as JSON."""
