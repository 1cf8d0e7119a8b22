"""Making levels."""

import pytest

import gridrule

ROOM = "######\n#@   #\n# $  #\n#  . #\n######"


def test_levels_are_proven_distinct_and_repeat_with_their_seed() -> None:
    def make() -> list[gridrule.Level]:
        wishes = {"count": 3, "seed": 5, "min_cost": 4, "max_cost": 6, "max_nodes": 20_000}
        return list(gridrule.generate("sokoban", ROOM, **wishes))

    levels = make()
    assert levels == make()
    assert len(set(levels)) == 3
    for level in levels:
        assert 4 <= gridrule.solve(level).cost == level.expected_cost <= 6
        assert level.rules.level(level.to_text()) == level


def test_what_is_kept_stays() -> None:
    (level,) = gridrule.generate("sokoban", ROOM, keep="goal", needs="walk", max_nodes=5000)
    assert level.start.find("goal") == [(3, 3)]
    assert "walk" in gridrule.analyze(level).needed_moves


def test_a_shortfall_is_a_warning() -> None:
    with pytest.warns(gridrule.ShortfallWarning):
        assert list(gridrule.generate("sokoban", ROOM, min_cost=1000, max_nodes=2000)) == []


def test_bad_wishes_are_refused_at_the_call() -> None:
    with pytest.raises(gridrule.UnknownNameError):
        gridrule.generate("sokoban", ROOM, keep="crate")
    with pytest.raises(gridrule.IllegalMoveError, match="no move `fly`"):
        gridrule.generate("sokoban", ROOM, needs="fly")
    with pytest.raises(ValueError, match="count"):
        gridrule.generate("sokoban", count=-1)


def test_a_pencil_puzzle_has_one_solution_and_no_spare_clue() -> None:
    analysis = gridrule.analyze(next(gridrule.generate("sudoku")))
    assert (analysis.unique, analysis.spare_clues) == (True, [])
