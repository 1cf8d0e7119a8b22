"""What searches give back. The fields have the names of the command's JSON keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, Generic, Self, TypeVar, overload

from ._board import Board, Move
from ._errors import LevelError
from ._inputs import as_level
from ._notebook import figure

State = TypeVar("State")


class Status(StrEnum):
    """The verdict of a search. Each is equal to its name in lower case."""

    SOLVED = "solved"
    """There is a solution, though perhaps not the best."""
    UNSOLVABLE = "unsolvable"
    """It is proven that there is none."""
    STOPPED = "stopped"
    """Neither is known."""

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, kw_only=True)
class Result:
    """What every search reports.

    Attributes:
        reason: In plain words, the proof behind the verdict, or the limit that ended the search.
        expanded: States whose successors were listed.
        generated: Successors listed, duplicates included.
        seconds: Time at work.
        peak_bytes: The most that the search's tables held at once.
    """

    reason: str | None = field(repr=False)
    expanded: int = field(repr=False)
    generated: int = field(repr=False)
    seconds: float = field(repr=False, compare=False)
    peak_bytes: int = field(repr=False, compare=False)

    @classmethod
    def _read(cls, line: Mapping[str, Any], **converted: object) -> Self:
        values = {**line, **converted}
        if "status" in values:
            values["status"] = Status(values["status"])
        return cls(**{known.name: values[known.name] for known in fields(cls)})


@dataclass(frozen=True, kw_only=True)
class _Verdict(Result):
    status: Status
    cost: int | None
    optimal: bool
    lower_bound: int | None = field(repr=False)

    @property
    def solved(self) -> bool:
        """Whether there is a solution. The result itself is true just then."""
        return self.status is Status.SOLVED

    def __bool__(self) -> bool:
        return self.solved


@dataclass(frozen=True, kw_only=True)
class Solution(_Verdict):
    """The result of solving a level. In a notebook it plays as an animation.

    It also has the fields of `Result`.

    Attributes:
        status: The verdict.
        cost: The cost of the moves, if solved.
        optimal: Whether the cost, or with an objective the value, is proven best.
        lower_bound: No solution costs less. None if unsolvable, or with an objective.
        value: The value of the objective after the moves, if there is one.
        moves: The solution, as the interpreter has replayed it. Empty unless solved.
        start: The board that the moves start from.
        strategy: The strategy that gave the result. For `auto`, the one that it chose.
        heuristic: The heuristic that guided it, or "none".
    """

    value: int | None
    moves: list[Move] = field(repr=False)
    start: Board = field(repr=False)
    strategy: str = field(repr=False)
    heuristic: str = field(repr=False)

    @classmethod
    def _from(cls, start: Board, line: Mapping[str, Any]) -> Self:
        return cls._read(line, start=start, moves=[Move(move) for move in line["moves"]])

    @property
    def end(self) -> Board | None:
        """The finished board, if solved."""
        return self.start.play(self.moves) if self.solved else None

    def boards(self) -> list[Board]:
        """The start, and the board after each move."""
        boards = [self.start]
        for move in self.moves:
            boards.append(boards[-1].play(move))
        return boards

    def describe(self) -> list[str]:
        """The moves as people say them, with runs of steps joined: `push right 2`."""
        return self.start._handle.describe(self.moves)

    def write(self, notation: str = "moves") -> str:
        """The moves as text, in one of the command's notations: `moves`, `readable` or `lurd`."""
        return as_level(self.start)._handle.write(notation, self.moves)

    def to_svg(self) -> str:
        """The moves as the text of an animated SVG file. With none, it shows the start."""
        return as_level(self.start)._handle.animation(self.moves)

    def __str__(self) -> str:
        if not self.solved:
            return f"{self.status.capitalize()}: {self.reason}"
        if self.start.level.rules.is_pencil:
            return "Solved"
        score = f"cost {self.cost}" if self.value is None else f"value {self.value}"
        return f"Solved: {score}, {'proven' if self.optimal else 'not proven'} optimal"

    def _repr_svg_(self) -> str:
        try:
            return self.to_svg()
        except LevelError:
            return (self.end or self.start).to_svg()

    def _repr_html_(self) -> str:
        return figure(self._repr_svg_(), str(self))


@dataclass(frozen=True, kw_only=True)
class Solutions(Sequence[Solution]):
    """The best few solutions of a level, as a sequence with the best first.

    Attributes:
        found: The solutions.
        complete: Whether no limit cut the list short. If so, a short list has all there are.
    """

    found: list[Solution]
    complete: bool

    def __len__(self) -> int:
        return len(self.found)

    @overload
    def __getitem__(self, index: int) -> Solution: ...
    @overload
    def __getitem__(self, index: slice) -> list[Solution]: ...
    def __getitem__(self, index: int | slice) -> Solution | list[Solution]:
        return self.found[index]


@dataclass(frozen=True, kw_only=True)
class Outcome(_Verdict, Generic[State]):
    """The result of `search`. It also has the fields of `Result`.

    Attributes:
        status: The verdict.
        cost: The cost of the path, if solved.
        optimal: Whether that is proven least.
        lower_bound: No solution costs less. None if unsolvable.
        states: The start, and the state after each move. Empty unless solved.
    """

    states: list[State] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Census(Result):
    """How many states can be reached. It also has the fields of `Result`.

    Attributes:
        states: The sum of the layers. For a pencil puzzle, the number of solutions.
        layers: The states at each distance from the start. After a limit, the finished layers.
        complete: Whether every reachable state was counted.
    """

    states: int
    layers: list[int] = field(repr=False)
    complete: bool


@dataclass(frozen=True)
class Hint:
    """Advice on a board of a pencil puzzle.

    Attributes:
        kind: `forced` if every solution that keeps the entries has this one too, `free` if only
            some does, `mistake` if the move takes back an entry that is in the way, `finished`,
            or `unsolvable`.
        move: What to play. None for the last two kinds.
    """

    kind: str
    move: Move | None
