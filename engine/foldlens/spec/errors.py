"""The errors that foldlens raises on purpose."""


class FoldlensError(Exception):
    """A failure that the user can mend. Its message is one line: the cause, then the remedy."""


def from_system(error: OSError) -> FoldlensError:
    """For a failure of the system that no step has more to say about."""
    place = f" at {error.filename}" if error.filename else ""
    return FoldlensError(f"{error.strerror}{place}; check the path, its permissions and the disk.")


class CancelledError(FoldlensError):
    """The job was stopped at the user's request."""

    def __init__(self, message: str = "The job was cancelled.") -> None:
        super().__init__(message)
