"""Puzzles that are filled in."""

import pickle

import pytest

import gridrule
from gridrule import Level, Rules

SMALL = Rules("""piece digit "1".."4"
empty "."
choose digit in empty
rule all u in rows | cols | blocks(2, 2): distinct(u)
""")


def test_a_sudoku_is_filled_in() -> None:
    level = Rules.builtin("sudoku").levels()[0]
    given, end = level.start.to_array(), gridrule.solve(level).end.to_array()
    assert (end[given > 0] == given[given > 0]).all()
    for unit in *end, *end.T, *end.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9):
        assert sorted(unit) == list(range(1, 10))


def test_solutions_are_counted_and_listed() -> None:
    blank = SMALL.level(["...."] * 4)
    assert gridrule.count(blank).states == 288
    assert len({one.end for one in gridrule.solutions(blank, count=5)}) == 5


def test_an_analysis_shows_where_two_solutions_differ() -> None:
    analysis = gridrule.analyze(SMALL, ["1...", "....", "....", "...."])
    one, other = analysis.solutions
    assert (analysis.unique, one.is_goal, other.is_goal) == (False, True, True)
    cells = [cell for cell in one.level.cells if one.glyph(*cell) != other.glyph(*cell)]
    assert analysis.differing_cells == cells
    assert pickle.loads(pickle.dumps(analysis)) == analysis


def test_an_analysis_names_a_conflict() -> None:
    analysis = gridrule.analyze(SMALL, ["1..1", "....", ".2..", "...."])
    assert (analysis.status, analysis.conflict["clues"]) == ("unsolvable", ["r1c1", "r1c4"])


def test_hints_lead_to_the_solution() -> None:
    level = SMALL.level(["1..4", "..1.", ".3..", "2..."])
    board = level.start
    for _ in range(11):
        hint = gridrule.hint(board)
        assert hint.kind == "forced"
        board = board.play(hint.move)
    assert (gridrule.hint(board).kind, board) == ("finished", gridrule.solve(level).end)


def test_a_wrong_entry_breaks_a_rule(corridor: Level) -> None:
    board = SMALL.level(["1..4", "..1.", ".3..", "...3"]).start.play("digit r1c2 4")
    assert board.breaches() == [gridrule.Breach(4, "in row 1", [(0, 1), (0, 3)])]
    assert gridrule.hint(board) == gridrule.Hint("mistake", "erase r1c2")
    assert "<svg" in gridrule.solve(board)._repr_svg_()
    with pytest.raises(gridrule.NotApplicableError):
        gridrule.hint(corridor)
