"""The exception family. Damage inside a readable dump is no exception: it is a `Problem` record."""


class AscDumpError(Exception):
    """Base of every error that asc-dump raises on purpose."""


class InputError(AscDumpError):
    """An input is missing or cannot be used."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class NotADump(InputError):
    """A file is readable, but holds no kernel output."""


class UsageError(AscDumpError, ValueError):
    """An argument is wrong, or does not suit the input."""


class OperatorError(UsageError):
    """An operator project cannot be called like that. The message may have several lines."""


class RefusedInput(OperatorError):
    """An operator's own tiling function or shape inference does not take these inputs."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason  # in one line


class OutputError(AscDumpError):
    """A result cannot be written."""


class LaunchError(AscDumpError):
    """A simulated kernel asks for something that the device cannot do."""


class BuildError(AscDumpError):
    """A C++ program does not compile, or there is no compiler."""
