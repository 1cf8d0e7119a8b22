"""Making levels."""

from collections.abc import Iterable, Iterator
from types import SimpleNamespace
from typing import Unpack

from . import _native
from ._board import Board, Level
from ._errors import ShortfallWarning, warn
from ._inputs import LevelLike, RulesLike, as_level, one_board
from ._options import Limits, budget, check_keywords, whole


def _names(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def generate(
    rules: RulesLike | Level | Board,
    level: LevelLike | None = None,
    *,
    count: int = 1,
    seed: int = 0,
    min_cost: int | None = None,
    max_cost: int | None = None,
    needs: str | Iterable[str] = (),
    unique: bool = False,
    no_spare_pieces: bool = False,
    vary_walls: bool = False,
    vary_counts: bool = False,
    keep: str | Iterable[str] = (),
    **limits: Unpack[Limits],
) -> Iterator[Level]:
    """Makes levels like a template, seeking the highest proven optimal cost.

    The template's outline and outer wall stay, and so do the numbers of its pieces and marks. For
    a pencil puzzle, the levels have one solution and no spare clue.

    Args:
        rules: As for `solve`.
        level: The template, given as for `solve`. By default the first of the rules' own.
        count: How many to make. None is another turned or mirrored.
        seed: With `max_nodes` and no `timeout`, one seed always gives the same levels.
        min_cost: Give no level that costs less.
        max_cost: Give no level that costs more. One that costs just this ends its search.
        needs: Moves without which there must be no solution.
        unique: Ask for just one cheapest solution.
        no_spare_pieces: Ask that taking off any piece change the optimum.
        vary_walls: Let the number of inner walls vary.
        vary_counts: Let the numbers of other pieces and marks vary.
        keep: Pieces or marks, or `fences`, `zones` or `clues`, to leave as they are.
        **limits: See `Limits`. They are for each level, which by default gets ten seconds.

    Returns:
        An iterator that makes each level when it is asked for, so Ctrl-C loses none that it has
        given. If it ends short of `count`, a `ShortfallWarning` says why.
    """
    check_keywords(limits, Limits)
    has_template = level is not None or isinstance(rules, Level | Board)
    template = as_level(one_board(rules, level if has_template else 1))
    wishes = SimpleNamespace(
        count=whole("count", count, 0),
        seed=whole("seed", seed, 0, 2**64 - 1),
        min_cost=whole("min_cost", min_cost, 0),
        max_cost=whole("max_cost", max_cost, 0),
        needs=_names(needs),
        unique=bool(unique),
        no_spare_pieces=bool(no_spare_pieces),
        vary_walls=bool(vary_walls),
        vary_counts=bool(vary_counts),
        keep=_names(keep),
    )
    generation = _native.Generation(template._handle, wishes, budget(limits))

    # Apart, so that bad arguments are refused at the call and not at the first level.
    def levels() -> Iterator[Level]:
        yield from map(template.rules.level, iter(generation.advance, None))
        if why := generation.shortfall():
            warn([ShortfallWarning(why)])

    return levels()
