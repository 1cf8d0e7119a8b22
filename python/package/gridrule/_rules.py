"""Rules, and the collections of levels that they read."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self, TypeAlias, overload

from . import _native
from ._board import Level
from ._errors import LevelError, warn

FilePath: TypeAlias = str | os.PathLike[str]


class Rules:
    """A checked rules file.

    Searches under one `Rules` share its pattern databases, so like levels get quicker as they go.

    Args:
        text: The rules, perhaps with levels after a line `---`.
        name: What messages call the text.

    Raises:
        RulesError: If the rules are not valid.
    """

    __slots__ = ("_handle",)

    def __init__(self, text: str, *, name: str = "rules") -> None:
        if not isinstance(text, str):
            raise TypeError(f"Rules() takes text, not {type(text).__name__}: see Rules.load()")
        self._handle = _native.Rules(name, text.encode())
        warn(self._handle.warnings())

    @classmethod
    def _of(cls, handle: _native.Rules) -> Self:
        rules = cls.__new__(cls)
        rules._handle = handle
        return rules

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads and checks a rules file."""
        rules = cls._of(_native.Rules(file_name(path), Path(path).read_bytes()))
        warn(rules._handle.warnings())
        return rules

    @classmethod
    def builtin(cls, name: str) -> Self:
        """The built-in puzzle with one of the names in `gridrule.puzzles()`."""
        return cls._of(_native.Rules.builtin(name))

    @property
    def title(self) -> str | None:
        """The title on the `puzzle` line."""
        return self._handle.title()

    @property
    def text(self) -> str:
        """The whole file, levels included."""
        return self._handle.text()

    @property
    def is_pencil(self) -> bool:
        """Whether the board is filled in, as in Sudoku, with no order of moves."""
        return self._handle.is_pencil()

    @property
    def pieces(self) -> list[str]:
        """The distinct pieces, in the order declared. A family's members read `tile[7]`."""
        return self._handle.piece_names()

    @property
    def marks(self) -> list[str]:
        """The names of the marks, in the order declared."""
        return self._handle.mark_names()

    @property
    def moves(self) -> list[str]:
        """The names of the moves, in the order declared."""
        return self._handle.move_names()

    @property
    def heuristics(self) -> list[str]:
        """The names of the heuristics that the rules declare."""
        return self._handle.heuristic_names()

    def level(self, text: str | Iterable[str]) -> Level:
        """The one level of a text, or of a list of its lines, written as in a level file.

        Raises:
            LevelError: If the level is bad, or the text holds none or several.
        """
        if not isinstance(text, str):
            lines = list(text)
            if not all(isinstance(line, str) for line in lines):
                raise TypeError('the lines of a level are strings, such as ["1 2", "3 0"]')
            text = "\n".join(line.rstrip("\r\n") for line in lines)
        return self.levels(text)._only()

    def levels(self, text: str | None = None, *, format: str = "text") -> Levels:
        """The levels of a text, or with none, those in the rules file.

        Args:
            text: The contents of a level file.
            format: `text`, `sok`, `slc`, `rush`, `lines`, or another of the command's formats.
        """
        return Levels(self, None if text is None else ("level", text.encode(), format))

    def load_levels(self, path: FilePath, *, format: str | None = None) -> Levels:
        """The levels of a file. The format is by default that of its extension."""
        return Levels(self, (file_name(path), Path(path).read_bytes(), format))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return NotImplemented
        return self is other or self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_v1, (self._handle.name(), self.text.encode())

    def __repr__(self) -> str:
        return f"<Rules {self.title or self._handle.name()!r}>"


def file_name(path: FilePath) -> str:
    """What messages call a file, whose name need not be Unicode."""
    return os.fsencode(path).decode(errors="replace")


@lru_cache(maxsize=4)
def shared(name: str, data: bytes | None = None) -> Rules:
    """The rules in `data`, or else the built-in ones, with the databases of earlier calls."""
    return Rules.builtin(name) if data is None else Rules._of(_native.Rules(name, data))


def _rules_v1(name: str, data: bytes) -> Rules:
    """Pickles name this function, so another form needs another name."""
    return shared(name, data)


class Levels(Sequence[Level]):
    """The levels of a file, from `Rules.levels` or `Rules.load_levels`.

    A bad level raises `LevelError` only when it is asked for, and the others still load.
    """

    __slots__ = ("_handle", "_source", "rules")

    def __init__(self, rules: Rules, source: tuple[str, bytes, str | None] | None) -> None:
        self.rules = rules
        self._source = source
        self._handle = rules._handle.read_levels(*source) if source else rules._handle.own_levels()

    def __len__(self) -> int:
        return len(self._handle)

    @overload
    def __getitem__(self, index: int) -> Level: ...
    @overload
    def __getitem__(self, index: slice) -> list[Level]: ...
    def __getitem__(self, index: int | slice) -> Level | list[Level]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no level at index {index}: the file has {len(self)}")
        level = Level(self, index % len(self))
        warn(level._handle.warnings())
        return level

    def __iter__(self) -> Iterator[Level]:
        return (self[index] for index in range(len(self)))

    def _only(self) -> Level:
        first = self[0]
        if len(self) > 1:
            mend = "choose one, or use solve_all()"
            cause = f"expected one level, but found {len(self)}"
            raise LevelError(f"{cause}: {mend}", cause=cause, help=mend)
        return first

    def __reduce__(self) -> tuple[Any, ...]:
        return _levels_v1, (self.rules, self._source)

    def __repr__(self) -> str:
        return f"<Levels: {len(self)} under {self.rules!r}>"


@lru_cache(maxsize=4)
def _levels_v1(rules: Rules, source: tuple[str, bytes, str | None] | None) -> Levels:
    """Cached, since a worker process is sent the file anew with each of its levels."""
    return Levels(rules, source)
