"""Problems with no grid, given as Python callables."""

from collections.abc import Callable, Hashable, Iterable
from types import SimpleNamespace
from typing import TypeVar, Unpack

from . import _native
from ._errors import unknown
from ._options import Limits, Tuning, budget, check_keywords, checked_callable, settings
from ._results import Census, Outcome

State = TypeVar("State", bound=Hashable)

_STRATEGIES = ("astar", "beam", "bfs", "dfs", "dijkstra", "greedy", "idastar")


def search(
    start: State,
    successors: Callable[[State], Iterable[tuple[State, int]]],
    is_goal: Callable[[State], object],
    *,
    heuristic: Callable[[State], float] | None = None,
    strategy: str = "astar",
    **tuning: Unpack[Tuning],
) -> Outcome[State]:
    """Finds a path through any states that can be hashed.

    >>> search(1, lambda n: [(n * 2, 1), (n + 1, 1)], lambda n: n == 100).states
    [1, 2, 3, 6, 12, 24, 25, 50, 100]

    The callables run on the calling thread, and an exception in one reaches the caller.

    Args:
        start: The first state.
        successors: Gives a pair for each move from a state, in the same order every time: the next
            state, and the cost as a whole number.
        is_goal: Says whether a path may end at a state.
        heuristic: Estimates the cost left, or gives `math.inf` at a dead end. A result that rests
            on it is `optimal` only with `admissible=True`.
        strategy: `astar`, `beam`, `bfs`, `dfs`, `dijkstra`, `greedy` or `idastar`.
        **tuning: See `Tuning`. `memory` takes each state to be as large as `sys.getsizeof(start)`.
    """
    check_keywords(tuning, Tuning)
    if strategy not in _STRATEGIES:
        raise unknown("strategy", strategy, _STRATEGIES)
    if heuristic is not None:
        checked_callable("heuristic", heuristic)
    found = _native.search(
        start,
        checked_callable("successors", successors),
        checked_callable("is_goal", is_goal),
        SimpleNamespace(strategy=strategy, heuristic=heuristic, **settings(tuning)),
        budget(tuning),
    )
    return Outcome._read(found)


def count_states(
    start: State,
    successors: Callable[[State], Iterable[tuple[State, int]]],
    **limits: Unpack[Limits],
) -> Census:
    """Counts the states that `start` can reach, by fewest moves. Arguments are as for `search`."""
    check_keywords(limits, Limits)
    counted = _native.count_states(
        start, checked_callable("successors", successors), budget(limits)
    )
    return Census._read(counted)
