"""The errors that foldlens raises on purpose."""


class FoldlensError(Exception):
    """A failure that the user can mend. Its message is one line: the cause, then the remedy."""


class CancelledError(FoldlensError):
    """The job was stopped at the user's request."""

    def __init__(self, message: str = "The job was cancelled.") -> None:
        super().__init__(message)
