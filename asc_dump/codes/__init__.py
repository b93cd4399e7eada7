"""The tables of codes: the command's exit codes, the codes of problems, and the runtime's statuses."""
