"""The keyword arguments that several functions share, and their checking."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeAlias, TypedDict

from . import _native
from ._board import Board

_MOST_THREADS = 1024
_LARGEST = 2**63 - 1


@dataclass(frozen=True)
class Progress:
    """How a running search is going.

    Attributes:
        expanded: States whose successors were listed.
        generated: Successors listed, duplicates included.
        seconds: Time at work.
        peak_bytes: The most that the search's tables held at once.
        cost: The cost of the best solution so far.
        value: Its value, where there is an objective.
        lower_bound: No solution costs less than this.
    """

    expanded: int
    generated: int
    seconds: float
    peak_bytes: int
    cost: int | None
    value: int | None
    lower_bound: int


Heuristic: TypeAlias = Callable[[Board], float]


class Limits(TypedDict, total=False):
    """The keyword arguments that every search takes.

    Attributes:
        timeout: Seconds, for each level.
        memory: Bytes, or a size such as "512M". By default half of the machine's.
        max_nodes: States to expand, for each level.
        threads: By default one for each core. A search with Python callables uses one.
        progress: Called with a `Progress` about ten times a second, on the calling thread.
    """

    timeout: float | None
    memory: int | str | None
    max_nodes: int | None
    threads: int | None
    progress: Callable[[Progress], object] | None


class Tuning(Limits, total=False):
    """`Limits`, and the settings of single strategies.

    Attributes:
        weight: Multiplies the estimate of `astar`. Above 1 it is faster, but proves less.
        width: The states that `beam` keeps at each depth.
        optimal: Go on until the solution is proven best, or a limit is met.
        admissible: Your promise that a callable heuristic never overestimates.
    """

    weight: float
    width: int | None
    optimal: bool
    admissible: bool


class Options(Tuning, total=False):
    """`Tuning`, and the choice of a search.

    Attributes:
        strategy: One of `strategies()`. By default `auto`, or `astar` for a callable heuristic.
        heuristic: One of `heuristics()`, one that the rules name, or a function of a `Board`.
        any: Return at the first solution, whatever it costs.
    """

    strategy: str | None
    heuristic: str | Heuristic | None
    any: bool


def check_keywords(given: Mapping[str, object], allowed: type) -> None:
    """Refuses a keyword that a `TypedDict` lacks, as a plain signature would."""
    for name in given.keys() - allowed.__annotations__.keys():
        near = get_close_matches(name, allowed.__annotations__, n=1)
        mend = f". Did you mean {near[0]!r}?" if near else ""
        raise TypeError(f"unexpected keyword argument {name!r}{mend}")


def whole(name: str, value: Any, least: int, most: int = _LARGEST) -> int | None:
    """An optional whole number in a range. A float such as 1e6 will do."""
    if value is None:
        return None
    try:
        is_whole_float = isinstance(value, float) and value.is_integer()
        number = int(value) if is_whole_float else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        bound = f"at least {least}" if number < least else f"at most {most}"
        raise ValueError(f"{name} must be {bound}, not {value!r}")
    return number


def _amount(name: str, value: Any, least: float) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if math.isnan(value) or value < least:
        raise ValueError(f"{name} must be at least {least}, not {value!r}")
    return float(value)


def _bytes(size: object) -> int | None:
    if isinstance(size, str):
        parts = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+) ?(?:([KMGT])(?:I?B)?|B?)\s*", size.upper())
        if not parts:
            raise ValueError(f"memory must be a size such as '512M' or '1.5G', not {size!r}")
        size = int(float(parts[1]) * 1024 ** " KMGT".index(parts[2] or " "))
    return whole("memory", size, 1)


def checked_callable(name: str, value: Any) -> Any:
    """A callable, refused now and not at a first call that may never come."""
    if not callable(value):
        raise TypeError(f"{name} must be callable, not {type(value).__name__}")
    return value


def budget(limits: Limits) -> _native.Budget:
    """Checked limits."""
    timeout, progress = limits.get("timeout"), limits.get("progress")
    listener = None if progress is None else checked_callable("progress", progress)
    return _native.Budget(
        None if timeout is None else _amount("timeout", timeout, 0),
        _bytes(limits.get("memory")),
        whole("max_nodes", limits.get("max_nodes"), 0),
        whole("threads", limits.get("threads"), 1, _MOST_THREADS),
        None if listener is None else lambda *figures: listener(Progress(*figures)),
    )


def settings(tuning: Tuning) -> dict[str, object]:
    """Checked settings of single strategies."""
    weight = _amount("weight", tuning.get("weight", 1), 1)
    if math.isinf(weight):
        raise ValueError("weight must be finite: for the estimate alone, use the strategy 'greedy'")
    return {
        "weight": weight,
        "width": whole("width", tuning.get("width"), 1),
        "optimal": bool(tuning.get("optimal")),
        "admissible": bool(tuning.get("admissible")),
    }
