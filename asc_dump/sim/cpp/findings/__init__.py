"""From the runtime's events to findings: their lines, the user's names for things, and their wording."""
