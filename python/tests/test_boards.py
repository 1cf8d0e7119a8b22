"""Boards as values: playing, hashing, pickling, arrays and pictures."""

import pickle
import random
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

import gridrule
from gridrule import Level, Rules


def test_moves_are_listed_and_played(corridor: Level) -> None:
    start = corridor.start
    ((move, after),) = start.successors()
    assert start.moves() == [move] == ["walk r1c2 r1c3"]
    assert (move.name, move.cells, corridor.cost_of(move)) == ("walk", [(0, 1), (0, 2)], 1)
    assert start.play(move) == start.play([move]) == after != start
    assert (str(start), str(after)) == ("#@ $ .#", "# @$ .#")


def test_an_illegal_move_points_at_its_rule(corridor: Level) -> None:
    with pytest.raises(gridrule.IllegalMoveError) as caught:
        corridor.start.play("push r1c2 r1c3 r1c4")
    assert "move push" in corridor.rules.text.splitlines()[caught.value.line - 1]


def test_cells_count_from_zero(corridor: Level, tiles: Level) -> None:
    board = corridor.start
    assert (board[0, 1], board[0, 2], board[0, -1]) == ("man", None, "wall")
    assert (board.marks(0, 5), board.find("goal")) == (["goal"], [(0, 5)])
    assert (tiles.start.glyph(1, 0), tiles.start.find("tile[7]")) == ("7", [(1, 0)])
    assert len(tiles.start.find("tile")) == 8
    with pytest.raises(IndexError):
        board[1, 0]
    with pytest.raises(TypeError, match="row, col"):
        board[0]
    with pytest.raises(gridrule.UnknownNameError, match="box"):
        board.find("boxes")


def test_a_set_of_boards_finds_the_states_that_count_does() -> None:
    level = Rules.builtin("sliding").level("1 2 3\n4 5 0")
    seen, layers, layer = set(), [], {level.start}
    while layer:
        seen |= layer
        layers.append(len(layer))
        layer = {after for board in layer for _, after in board.successors()} - seen
    assert (layers, len(seen)) == (gridrule.count(level).layers, 360)


def test_boards_differ_if_their_rules_or_goals_do(corridor: Level) -> None:
    assert corridor.start == Rules.builtin("sokoban").level("; again\n#@ $ .#").start
    assert corridor.start != Rules.builtin("sokoban-pushes").level("#@ $ .#").start
    one, other = Rules.builtin("sliding").levels("1 2\n0 3\n\n1 2\n0 3\n;; goal\n0 2\n1 3")
    assert one.start != other.start


@pytest.mark.parametrize("name", gridrule.puzzles())
def test_boards_of_every_puzzle_survive_a_pickle(name: str) -> None:
    dice, board = random.Random(1), Rules.builtin(name).levels()[0].start
    for _ in range(3):
        board = board.play(dice.choice(board.moves() or [[]]))
    copy = pickle.loads(pickle.dumps(board))
    assert (copy, hash(copy), str(copy)) == (board, hash(board), str(board))
    assert (copy.moves(), copy.counters) == (board.moves(), board.counters)
    assert (copy.level.title, copy.level.start) == (board.level.title, board.level.start)
    assert len(copy.to_planes()) == len(board.level.rules.pieces + board.level.rules.marks)


def test_results_survive_a_pickle(corridor: Level) -> None:
    for result in gridrule.solve(corridor), gridrule.count(corridor), gridrule.analyze(corridor):
        assert pickle.loads(pickle.dumps(result)) == result


def test_arrays_tell_pieces_marks_and_gaps_apart(corridor: Level) -> None:
    names = corridor.rules.pieces + corridor.rules.marks
    for name, plane in zip(names, corridor.start.to_planes(), strict=True):
        assert list(zip(*plane.nonzero(), strict=True)) == corridor.start.find(name)
    cross = Rules.builtin("peg-solitaire").level(" o\no.o\n o").start
    assert np.asarray(cross).tolist() == cross.to_list() == [[-1, 1, -1], [1, 0, 1], [-1, 1, -1]]
    assert np.asarray(cross, dtype=float).dtype == float


def test_boards_are_stills_and_solutions_are_animations(corridor: Level) -> None:
    result = gridrule.solve(corridor)
    stills = [board._repr_svg_() for board in result.boards()]
    assert len(set(stills)) == 4
    for svg in *stills, result._repr_svg_():
        assert ElementTree.fromstring(svg).tag == "{http://www.w3.org/2000/svg}svg"
    assert "<animate" in result._repr_svg_()
    assert "<animate" in gridrule.solve(result.boards()[1])._repr_svg_()
    assert "<animate" not in gridrule.solve("sokoban", "#@.$#")._repr_svg_()


def test_a_title_stays_text_in_a_notebook() -> None:
    level = Rules.builtin("sokoban").level(";; level <b>bold</b> & co\n#@$.#")
    page = ElementTree.fromstring(level._repr_html_().replace('"><figcaption', '"/><figcaption'))
    assert page.findtext("figcaption") == "<b>bold</b> & co"
    assert b64decode(page[0].attrib["src"].partition(",")[2]).decode() == level.start.to_svg()
