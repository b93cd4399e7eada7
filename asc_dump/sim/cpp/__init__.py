"""The C++ engine: it compiles a program with the system's compiler, and runs it as a child process."""
