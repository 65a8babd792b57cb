"""The errors that Newsvane raises on purpose."""

from typing import Literal

# A closed set, because it is a Prometheus label.
Reason = Literal["not_json", "invalid", "empty", "too_large", "unsupported_language"]


class NewsvaneError(Exception):
    """A fault that the user can mend. The message is one line and says how."""


class Rejected(NewsvaneError):
    """An article that can never be processed, however often it is tried."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason: Reason = reason

    def __reduce__(self) -> tuple[type["Rejected"], tuple[Reason, str]]:
        return Rejected, (self.reason, str(self))
