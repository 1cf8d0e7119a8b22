"""Levels, their positions, and the moves between those."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._errors import unknown
from ._notebook import figure

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

    from ._rules import Levels, Rules

Cell: TypeAlias = tuple[int, int]
"""A row and a column, counted from 0 as in an array: `r1c2` in a move is `(0, 1)`."""


def cells_in(*words: str) -> list[Cell]:
    """The cells among some words."""
    spelled = (re.fullmatch(r"r(\d+)c(\d+)", word) for word in words)
    return [(int(cell[1]) - 1, int(cell[2]) - 1) for cell in spelled if cell]


def lines_of(*moves: str | Iterable[str]) -> list[str]:
    """Moves that are given as the lines of a text, or as lists."""
    return [
        one for given in moves for one in (given.splitlines() if isinstance(given, str) else given)
    ]


class Move(str):
    """A move as the rule language spells it, such as `push r1c3 r1c4 r1c5`. It is a string."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The name of its rule."""
        return self.partition(" ")[0].rstrip(",")

    @property
    def cells(self) -> list[Cell]:
        """The cells that it names, counted from 0."""
        return cells_in(*self.replace(",", " ").split()[1:])


@dataclass(frozen=True)
class Breach:
    """A rule of a pencil puzzle that some entries break.

    Attributes:
        line: The rule's line.
        part: Where, in words such as `in row 3`. None if the rule is about the whole board.
        cells: The cells to blame.
    """

    line: int
    part: str | None
    cells: list[Cell]


class Level:
    """One level under its rules, from `Rules.level`, `Rules.levels` or `generate`.

    Levels are equal if their rules, their start and their goal are.
    """

    def __init__(self, file: Levels, index: int) -> None:
        self._file = file
        self._index = index
        self._handle = file._handle.puzzle(index)

    @property
    def rules(self) -> Rules:
        """The rules that it was read under."""
        return self._file.rules

    @property
    def number(self) -> int:
        """Its position in its file, counted from 1."""
        return self._index + 1

    @property
    def title(self) -> str | None:
        """Its title, if the file gives one."""
        return self._handle.title()

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of its picture."""
        return self._handle.shape()

    @property
    def cells(self) -> list[Cell]:
        """The cells of the board, in reading order. They need not fill the picture."""
        return self._handle.cells()

    @property
    def start(self) -> Board:
        """The board as the level starts."""
        return Board(self, self._handle.start())

    @property
    def expected_cost(self) -> int | None:
        """The cost that its line `;; expect cost` claims."""
        return self._handle.expected_cost()

    def to_text(self) -> str:
        """The level as a level file has it, with its title and expectations."""
        return self._handle.text()

    def to_svg(self) -> str:
        """Its start as the text of an SVG file."""
        return self.start.to_svg()

    def cost_of(self, move: str) -> int:
        """What the rules charge for a move, legal or not."""
        return self._handle.cost_of(move)

    @cached_property
    def _identity(self) -> object:
        return self.start.to_text() or (self._file._source, self._index)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        return self is other or (self._identity, self.rules) == (other._identity, other.rules)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return _level_v1, (self._file, self._index)

    def __str__(self) -> str:
        return str(self.start)

    def __repr__(self) -> str:
        return f"<Level {self.number}" + (f" {self.title!r}>" if self.title else ">")

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        return figure(self.to_svg(), self.title or f"Level {self.number}")


def _level_v1(file: Levels, index: int) -> Level:
    return Level(file, index)


class Board:
    """A position of a level: its pieces, marks and counters. It never changes.

    Boards of one level are equal if they are the same state, however they were reached. They can
    be hashed and pickled, and `<` breaks ties in a heap. `board[row, col]` is the name of the piece
    there, or None.
    """

    __slots__ = ("_handle", "_level")
    # Indexing by pairs would otherwise be taken for a way to iterate.
    __iter__ = None

    def __init__(self, level: Level, handle: _native.Board) -> None:
        self._level = level
        self._handle = handle

    @property
    def level(self) -> Level:
        """The level that this is a position of."""
        return self._level

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of its picture."""
        return self._level.shape

    @property
    def counters(self) -> dict[str, int]:
        """The value of each counter."""
        return dict(self._handle.counters())

    @property
    def is_goal(self) -> bool:
        """Whether the goal holds. Rules with an objective and no goal may end anywhere."""
        return self._handle.is_goal()

    @property
    def value(self) -> int | None:
        """The value of the objective, if the rules have one."""
        return self._handle.value()

    def _inside(self, row: int, col: int) -> Cell:
        height, width = self.shape
        if not (-height <= row < height and -width <= col < width):
            raise IndexError(f"({row}, {col}) is outside a board of shape {self.shape}")
        return row % height, col % width

    def __getitem__(self, cell: Cell) -> str | None:
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise TypeError(f"a board is indexed as board[row, col], not by {cell!r}")
        return self._handle.piece(*self._inside(*cell))

    def glyph(self, row: int, col: int) -> str | None:
        """The glyph of the piece on a cell, which tells the members of a family apart."""
        return self._handle.glyph(*self._inside(row, col))

    def marks(self, row: int, col: int) -> list[str]:
        """The names of the marks on a cell."""
        return self._handle.marks(*self._inside(row, col))

    def find(self, name: str) -> list[Cell]:
        """The cells with a piece or a mark, in reading order: `box`, `tile` or `tile[7]`."""
        found = self._handle.find(name)
        if found is None:
            rules = self._level.rules
            families = (full.partition("[")[0] for full in rules.pieces + rules.marks)
            raise unknown("piece or mark", name, dict.fromkeys(families))
        return found

    def moves(self) -> list[Move]:
        """The legal moves, in the order of the rules."""
        return [Move(move) for move, _ in self._handle.successors()]

    def successors(self) -> list[tuple[Move, Board]]:
        """Each legal move, with the board that it leads to."""
        return [(Move(move), Board(self._level, to)) for move, to in self._handle.successors()]

    def play(self, *moves: str | Iterable[str]) -> Board:
        """The board after some moves, given one by one, as a list, or as lines of text.

        Each is spelt as `moves()` gives it, or said as `Solution.describe()` does: `walk right 3`.

        Raises:
            IllegalMoveError: With the line of the rules that forbids a move.
        """
        return Board(self._level, self._handle.play(lines_of(*moves)))

    def breaches(self) -> list[Breach]:
        """The rules of a pencil puzzle that the entries break, however the rest is filled in."""
        return [Breach(*found) for found in self._handle.breaches()]

    def to_list(self) -> list[list[int]]:
        """A number for each position: -1 off the board, 0 if empty, n for `rules.pieces[n - 1]`."""
        (height, width), pieces = self.shape, self._handle.numbers()[0]
        rows = [[-1] * width for _ in range(height)]
        for row, col in self._level.cells:
            rows[row][col] = pieces[row * width + col]
        return rows

    def to_array(self) -> NDArray[np.int16]:
        """`to_list()` as a NumPy array, which `numpy.asarray(board)` gives too."""
        import numpy as np

        return np.array(self.to_list(), dtype=np.int16)

    def to_planes(self) -> NDArray[np.bool_]:
        """A NumPy array with a plane of booleans for each of `rules.pieces + rules.marks`."""
        import numpy as np

        rules = self._level.rules
        kinds = np.arange(1, len(rules.pieces) + 1).reshape(-1, 1, 1)
        bits = np.arange(len(rules.marks)).reshape(-1, 1, 1)
        marks = np.array(self._handle.numbers()[1], dtype=np.int64).reshape(self.shape)
        return np.concatenate([self.to_array() == kinds, (marks >> bits) & 1 == 1])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a board cannot become an array without a copy")
        return self.to_array() if dtype is None else self.to_array().astype(dtype)

    def to_text(self) -> str | None:
        """The text of a level that starts here, or None if no level file can say it."""
        return self._handle.level_text()

    def to_svg(self) -> str:
        """The board as the text of an SVG file."""
        return self._level._handle.still(self._handle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._handle.same_state(other._handle) and self._level == other._level

    def __lt__(self, other: Board) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._handle.numbers() < other._handle.numbers()

    def __hash__(self) -> int:
        return self._handle.state_hash()

    def __reduce__(self) -> tuple[Any, ...]:
        return _board_v1, (self._level, self._handle.numbers())

    def __str__(self) -> str:
        return self._handle.drawing()

    def __repr__(self) -> str:
        return f"<Board {str(self)!r}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_html_(self) -> str:
        counters = ", ".join(f"{name} = {value}" for name, value in self.counters.items())
        return figure(self.to_svg(), counters)


def _board_v1(level: Level, numbers: _native._Numbers) -> Board:
    return Board(level, level._handle.restore(numbers))
