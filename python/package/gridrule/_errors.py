"""Exceptions and warnings, with their place in the user's text."""

import sys
import warnings
from collections.abc import Iterable
from types import FrameType


class _Placed(Exception):
    def __init__(
        self,
        message: str,
        *,
        cause: str | None = None,
        help: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        text: str | None = None,
    ) -> None:
        super().__init__(message)
        self.cause = message if cause is None else cause
        self.help = help
        self.file = file
        self.line = line
        self.column = column
        self.text = text


class Error(_Placed):
    """The base of gridrule's exceptions. A search that meets a limit gives a result instead.

    Attributes:
        cause: What is wrong, in one line. `str(error)` shows the line of the file too.
        help: How to mend it, if that is known.
        file: The name of the file, or None if the error has no place.
        line: The line, counted from 1.
        column: The column in characters, counted from 1.
        text: The text at fault.
    """


class RulesError(Error, ValueError):
    """The rules are not valid."""


class LevelError(Error, ValueError):
    """A level is not valid, or is not the one level that is needed."""


class IllegalMoveError(Error, ValueError):
    """A move is misspelt, or the rules forbid it. The place is that of the rule."""


class FaultError(Error):
    """The rules went wrong during play, as by an overflow."""


class UnknownNameError(Error, ValueError):
    """No puzzle, piece, strategy, heuristic or format has this name."""


class NotApplicableError(Error):
    """A strategy, heuristic or notation does not fit the puzzle."""


class InconsistentError(Error):
    """Two strategies contradict each other, as when an admissible heuristic is not."""


class StoppedError(Error):
    """Work that has no partial result met a limit."""


class InputWarning(_Placed, UserWarning):
    """Rules or a level can be used, but were probably meant otherwise. Placed as an `Error` is."""


class ShortfallWarning(UserWarning):
    """`generate` made fewer levels than were asked for."""


def warn(found: Iterable[Warning]) -> None:
    """Issues warnings at the line that called into this package."""
    for warning in found:
        frame: FrameType | None = sys._getframe()
        depth = 1
        while frame and frame.f_globals.get("__package__") == __package__:
            frame, depth = frame.f_back, depth + 1
        warnings.warn(warning, stacklevel=depth)


def unknown(what: str, name: str, known: Iterable[str]) -> UnknownNameError:
    """The error for a name that is none of `known`."""
    cause, mend = f"there is no {what} `{name}`", f"choose from {', '.join(known)}"
    return UnknownNameError(f"{cause}: {mend}", cause=cause, help=mend)
