"""Solving, counting and comparing."""

import json
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any, Unpack

from . import _native
from ._board import Board, Level, Move, lines_of
from ._inputs import LevelLike, LevelsLike, RulesLike, as_level, many_boards, one_board
from ._options import (
    Heuristic,
    Limits,
    Options,
    Tuning,
    budget,
    check_keywords,
    checked_callable,
    settings,
    whole,
)
from ._results import Census, Hint, Solution, Solutions

_CALLABLE = "python"
_USUAL_CONTENDERS = ("auto", "bfs", "dijkstra", "astar", "greedy", "beam")
_COLUMNS = (
    *("level", "title", "contender", "strategy", "heuristic", "applies", "status", "optimal"),
    *("cost", "value", "lower_bound", "expanded", "generated", "seconds", "peak_bytes", "reason"),
)


def solver(
    level: Level,
    options: Mapping[str, Any],
    allowed: type,
    callables: Mapping[str, Heuristic] | None = None,
) -> _native.Solver:
    """A solver for one level, from keyword arguments that are among those `allowed`."""
    check_keywords(options, allowed)
    given: Any = options
    strategy, heuristic = options.get("strategy"), options.get("heuristic")
    if not isinstance(strategy, str | None):
        raise TypeError(f"strategy must be a name, not {type(strategy).__name__}")
    if options.get("any") and options.get("optimal"):
        raise ValueError("any and optimal exclude each other")
    if not isinstance(heuristic, str | None):
        # `auto` would settle most small levels without ever asking it.
        callables, heuristic, strategy = {_CALLABLE: heuristic}, _CALLABLE, strategy or "astar"

    def on_handles(estimate: Heuristic) -> object:
        checked_callable("a heuristic", estimate)
        return lambda handle: estimate(Board(level, handle))

    tuning = SimpleNamespace(
        strategy=strategy or "auto",
        heuristic=heuristic,
        any=bool(options.get("any")),
        callables=[(name, on_handles(estimate)) for name, estimate in (callables or {}).items()],
        **settings(given),
    )
    return _native.Solver(level.rules._handle, tuning, budget(given))


def solve(
    rules: RulesLike | Level | Board, level: LevelLike | None = None, **options: Unpack[Options]
) -> Solution:
    """Solves a level, and proves the solution best where it can.

    >>> solve("sokoban", "#@ $ .#").cost
    3

    Args:
        rules: A built-in puzzle's name, a path, the text of rules, or `Rules`. A `Level` or a
            `Board` knows its rules, and can stand here alone.
        level: A level's text or lines, a path, its number among the rules' own levels, a `Level`,
            or a `Board` to go on from.
        **options: `strategy`, `heuristic`, `admissible`, `weight`, `width`, `optimal` and `any`;
            and the limits `timeout`, `memory`, `max_nodes` and `threads`, with `progress`.
            `Options`, `Tuning` and `Limits` describe them.

    Returns:
        The verdict, whatever it is. An unsolvable level or a limit raises no exception.
    """
    board = one_board(rules, level)
    line = solver(board.level, options, Options).solve(board._handle)
    return Solution._from(board, json.loads(line))


def solve_all(
    rules: RulesLike | LevelsLike, levels: LevelsLike | None = None, **options: Unpack[Options]
) -> list[Solution]:
    """Solves many levels side by side, as the command does. The results are in their order.

    Args:
        rules: As for `solve`. Levels or boards know their rules, and can stand here alone.
        levels: A level file's path or text, or any levels. By default the rules' own.
        **options: As for `solve`. The levels share `memory` and `threads`.
    """
    boards = many_boards(rules, levels)
    jobs = [(solver(board.level, options, Options), board._handle) for board in boards]
    lines = zip(boards, _native.solve_all(jobs), strict=True)
    return [Solution._from(board, json.loads(line)) for board, line in lines]


def solutions(
    rules: RulesLike | Level | Board,
    level: LevelLike | None = None,
    *,
    count: int,
    **options: Unpack[Options],
) -> Solutions:
    """Finds up to `count` distinct solutions, best first. Other arguments are as for `solve`."""
    board, wanted = one_board(rules, level), whole("count", count, 1) or 1
    chosen = as_level(board)
    line = json.loads(solver(chosen, options, Options).solutions(chosen._handle, wanted))
    score = "cost" if line["value"] is None else "value"
    found = [
        Solution._from(
            board, line | one | {"optimal": line["optimal"] and one[score] == line[score]}
        )
        for one in line["solutions"]
    ]
    return Solutions(found=found, complete=line["complete"])


def improve(start: Level | Board, moves: Iterable[str], **options: Unpack[Options]) -> Solution:
    """Looks for a better solution than `moves`, and keeps those if there is none.

    Raises:
        IllegalMoveError: If a move cannot be played.
        NotApplicableError: If the moves end at no goal.
    """
    board = one_board(start, None)
    line = solver(board.level, options, Options).improve(board._handle, lines_of(moves))
    return Solution._from(board, json.loads(line))


def hint(board: Level | Board, **limits: Unpack[Limits]) -> Hint:
    """The next entry on a board of a pencil puzzle. For other puzzles, see `solve(board).moves`."""
    board = one_board(board, None)
    kind, move = solver(board.level, limits, Limits).hint(board._handle)
    return Hint(kind, None if move is None else Move(move))


def count(
    rules: RulesLike | Level | Board,
    level: LevelLike | None = None,
    *,
    symmetry: bool = False,
    **limits: Unpack[Limits],
) -> Census:
    """Counts the states that a level can reach by fewest moves, or a pencil puzzle's solutions.

    Args:
        rules: As for `solve`.
        level: As for `solve`.
        symmetry: Count turned and mirrored states as one, where the rules, board and goal allow.
        **limits: See `Limits`.
    """
    chosen = as_level(one_board(rules, level))
    line = solver(chosen, limits, Limits).count(chosen._handle, bool(symmetry))
    return Census._read(json.loads(line))


def explain(
    rules: RulesLike | Level | Board, level: LevelLike | None = None, **limits: Unpack[Limits]
) -> list[tuple[str, str]]:
    """What gridrule derives from a level and what `auto` would do, as pairs of topic and text."""
    chosen = as_level(one_board(rules, level))
    return solver(chosen, limits, Limits).explain(chosen._handle)


def compare(
    rules: RulesLike | LevelsLike,
    levels: LevelsLike | None = None,
    *,
    strategies: Iterable[str] | None = None,
    heuristics: Mapping[str, Heuristic] | None = None,
    **tuning: Unpack[Tuning],
) -> list[dict[str, Any]]:
    """Runs strategies on the same levels, one after another and each from a cold start.

    Args:
        rules: As for `solve_all`.
        levels: As for `solve_all`.
        strategies: Each a strategy, or `strategy:heuristic`. By default the usual searches, and
            `astar` with each of `heuristics`.
        heuristics: Functions of a `Board`, by the names that `strategies` uses for them. With any,
            every strategy runs on one thread.
        **tuning: See `Tuning`. The limits are for each strategy on each level.

    Returns:
        A row for each level and strategy, ready for `pandas.DataFrame`. Its keys are the columns
        of the command's CSV, and `contender`, which is the entry of `strategies`. If the levels'
        own numbers do not tell them apart, `level` is their position.

    Raises:
        InconsistentError: If one strategy's solution contradicts another's proof.
    """
    if strategies is None:
        strategies = [*_USUAL_CONTENDERS, *(f"astar:{name}" for name in heuristics or ())]
    contenders = strategies.split(",") if isinstance(strategies, str) else list(strategies)
    chosen, rows = [as_level(board) for board in many_boards(rules, levels)], []
    are_numbered = len({level.number for level in chosen}) == len(chosen)
    for position, level in enumerate(chosen, 1):
        number = level.number if are_numbered else position
        trials = solver(level, tuning, Tuning, heuristics).compare(level._handle, contenders)
        for contender, line in trials:
            row = json.loads(line) | {"contender": contender, "level": number}
            rows.append({column: row[column] for column in _COLUMNS})
    return rows


def puzzles() -> list[str]:
    """The names of the built-in puzzles."""
    return _native.builtin_names()


def strategies() -> dict[str, str]:
    """The strategies that can be chosen, each with a line on what it does."""
    return dict(_native.Solver.strategies())


def heuristics() -> dict[str, str]:
    """The heuristics that can be chosen under any rules, each with a line on what it does."""
    return dict(_native.Solver.heuristics())
