"""A designer's questions about a level."""

import json
import math
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Unpack

from ._board import Board, Cell, Level, Move, cells_in
from ._inputs import LevelLike, RulesLike, as_level, one_board
from ._options import Limits
from ._results import Result, Status
from ._solving import solver


@dataclass(frozen=True)
class Position:
    """A reachable state.

    Attributes:
        board: The state.
        moves: The fewest moves that lead to it from the start.
        cost: The least cost from there to a goal. None at a dead end.
    """

    board: Board
    moves: list[Move] = field(repr=False)
    cost: int | None


@dataclass(frozen=True)
class Piece:
    """A piece at the start, by its name and its cells. Only a body has more than one."""

    name: str
    cells: list[Cell]


@dataclass(frozen=True)
class Overestimate:
    """A state in which a heuristic of the rules says more than the cost left."""

    estimate: int
    position: Position


@dataclass(frozen=True, kw_only=True)
class Analysis(Result):
    """A designer's report on one level. It also has the fields of `Result`.

    A figure is None if it does not apply, or if a limit kept it from being worked out.

    Attributes:
        status: `solved` once a best solution is proven, `unsolvable` once there is proven none.
        complete: Whether no limit was met.
        states: The states that can be reached.
        all_states: If not, `states` and `layers` cover only the depths that were finished.
        layers: The states by fewest moves from the start.
        cost: The least cost of a solution.
        value: The best value of the objective.
        moves: A best solution.
        shortest_solutions: How many cheapest solutions there are. It may be `math.inf`.
        dead_ends: The states from which no goal can be reached.
        nearest_dead_end: The dead end that the fewest moves lead to.
        hardest_start: The reachable state that costs most to solve.
        unused_moves: The names of the moves that are never legal.
        needed_moves: The names of the moves without which there is no solution.
        spare_pieces: The pieces that the level can do without.
        forcing_pieces: Those that leave the optimum as it is, but make a move needed.
        undecided_pieces: Those for which that could not be settled.
        heuristics: For each heuristic of the rules, its nearest overestimate, or None.
        why_unsolvable: The proof, the nearest board and edits that would mend the level, as in the
            command's JSON.
        unique: Whether a pencil puzzle has exactly one solution.
        solutions: Its solution, or two if there are several.
        differing_cells: The cells in which those two differ.
        spare_clues: The clues of which any one could go, such as `r1c2` or `row 3`.
        conflict: With no solution, `clues` and `rules` that conflict, as in the command's JSON.
    """

    status: Status
    complete: bool
    states: int
    all_states: bool = field(repr=False)
    layers: list[int] = field(repr=False)
    cost: int | None
    value: int | None = field(repr=False)
    moves: list[Move] | None = field(repr=False)
    shortest_solutions: int | float | None
    dead_ends: int | None
    nearest_dead_end: Position | None = field(repr=False)
    hardest_start: Position | None = field(repr=False)
    unused_moves: list[str] | None = field(repr=False)
    needed_moves: list[str] | None = field(repr=False)
    spare_pieces: list[Piece] | None = field(repr=False)
    forcing_pieces: list[Piece] | None = field(repr=False)
    undecided_pieces: list[Piece] | None = field(repr=False)
    heuristics: dict[str, Overestimate | None] | None = field(repr=False)
    why_unsolvable: dict[str, Any] | None = field(repr=False)
    unique: bool | None
    solutions: list[Board] | None = field(repr=False)
    differing_cells: list[Cell] | None = field(repr=False)
    spare_clues: list[str] | None = field(repr=False)
    conflict: dict[str, Any] | None = field(repr=False)


def analyze(
    rules: RulesLike | Level | Board, level: LevelLike | None = None, **limits: Unpack[Limits]
) -> Analysis:
    """Answers a designer's questions about a level, by listing every state that it can reach.

    Args:
        rules: As for `solve`.
        level: As for `solve`.
        **limits: See `Limits`. They cover the whole analysis.
    """
    chosen = as_level(one_board(rules, level))
    text, finished = solver(chosen, limits, Limits).analyze(chosen._handle)
    line = json.loads(text)

    def moves(spelled: list[str]) -> list[Move]:
        return [Move(move) for move in spelled]

    def position(found: dict[str, Any]) -> Position:
        return Position(chosen.start.play(found["moves"]), moves(found["moves"]), found["cost"])

    def pieces(found: list[dict[str, Any]]) -> list[Piece]:
        return [Piece(piece["name"], cells_in(*piece["cells"])) for piece in found]

    def overestimate(of: dict[str, Any]) -> Overestimate | None:
        return Overestimate(of["estimate"], position(of["position"])) if of["position"] else None

    readers: dict[str, Any] = {
        "moves": moves,
        # `int` refuses a string of more than a few thousand digits.
        "shortest_solutions": lambda n: math.inf if n == "infinite" else int(Decimal(n)),
        "nearest_dead_end": position,
        "hardest_start": position,
        "spare_pieces": pieces,
        "forcing_pieces": pieces,
        "undecided_pieces": pieces,
        "solutions": lambda _: [Board(chosen, handle) for handle in finished],
        "differing_cells": lambda cells: cells_in(*cells),
        "heuristics": lambda checks: {check["name"]: overestimate(check) for check in checks},
    }
    converted = {key: read(line[key]) for key, read in readers.items() if line[key] is not None}
    return Analysis._read(line, **converted)
