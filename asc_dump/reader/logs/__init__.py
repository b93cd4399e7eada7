"""Text logs: their lines, and the families of lines that the runtime and its tools print."""
