"""Solving, counting, analysing and comparing."""

import json

import pandas as pd
import pytest

import gridrule
from gridrule import Level, Rules


def test_a_solution_leads_to_the_goal(corridor: Level) -> None:
    result = gridrule.solve(corridor)
    assert (result.status, result.cost, result.optimal, bool(result)) == ("solved", 3, True, True)
    assert [board.is_goal for board in result.boards()] == [False, False, False, True]
    assert result.end == result.boards()[-1]
    assert result.describe() == ["walk right", "push right 2"]
    assert corridor.start.play(result.describe()) == result.end
    assert result.write("lurd") == "rRR"
    assert json.loads(json.dumps(result.moves)) == result.moves


def test_an_unsolvable_level_is_a_result() -> None:
    result = gridrule.solve("sokoban", "#@.$#")
    assert (result.status, result.cost, result.moves, result.end) == ("unsolvable", None, [], None)
    assert not result
    assert gridrule.analyze(result.start).why_unsolvable["proof"]


@pytest.mark.parametrize(
    ("limit", "word"),
    [({"timeout": 0.05}, "time"), ({"max_nodes": 1e3}, "node"), ({"memory": "200K"}, "memory")],
)
def test_a_limit_is_a_result(endless: Level, limit: dict, word: str) -> None:
    result, census = (
        gridrule.solve(endless, strategy="bfs", **limit),
        gridrule.count(endless, **limit),
    )
    assert (result.status, result.optimal, census.complete) == ("stopped", False, False)
    assert word in result.reason
    assert word in census.reason


def test_the_chosen_search_is_used(tiles: Level) -> None:
    result = gridrule.solve(tiles, strategy="idastar", heuristic="distance", threads=3)
    assert (result.strategy, result.heuristic, result.cost) == ("idastar", "distance", 6)
    assert result.strategy in gridrule.strategies()
    assert result.heuristic in gridrule.heuristics()


def test_a_board_in_play_is_a_start_too(corridor: Level) -> None:
    board = corridor.start.play("walk r1c2 r1c3", "push r1c3 r1c4 r1c5")
    assert gridrule.solve(board).moves == ["push r1c4 r1c5 r1c6"]
    assert gridrule.analyze(board).cost == 1
    assert gridrule.count(board).states < gridrule.count(corridor).states


def test_an_objective_gives_a_value() -> None:
    result = gridrule.solve("samegame", 1)
    assert result.value is not None
    assert result.value == result.end.value


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_many_levels_keep_their_order(threads: int) -> None:
    costs = [5, 1, 4, 2, 3]
    text = "\n\n".join(f"#@${' ' * (cost - 1)}.#" for cost in costs)
    levels = Rules.builtin("sokoban").levels(text)
    for given in ("sokoban", text), ("sokoban", text.split("\n\n")), (levels,), (iter(levels),):
        assert [result.cost for result in gridrule.solve_all(*given, threads=threads)] == costs
    assert gridrule.solve_all([]) == []


def test_a_fault_in_one_level_is_raised_with_its_line() -> None:
    rules = 'piece a "a"\nempty "."\ncounter n 0..9\nmove go: [a] -> [empty]\n'
    rules += "goal none(a) and 1 / count(a) == n\n"
    with pytest.raises(gridrule.FaultError) as caught:
        gridrule.solve_all(rules, ["a.\n", "aa\n"])
    assert caught.value.line == 5


def test_solutions_come_best_first() -> None:
    found = gridrule.solutions("sliding", "1 2\n0 3", count=5)
    assert [(one.cost, one.optimal) for one in found] == [(1, True), (11, False)]
    assert found.complete
    assert found[1].end.is_goal


def test_a_detour_is_improved(corridor: Level) -> None:
    best = gridrule.solve(corridor).moves
    assert gridrule.improve(corridor, ["walk r1c2 r1c3", "walk r1c3 r1c2", *best]).moves == best
    assert gridrule.improve(corridor, "walk right\npush right 2").moves == best
    with pytest.raises(gridrule.NotApplicableError):
        gridrule.improve(corridor, best[:1])


def test_symmetry_folds_a_count() -> None:
    level = Rules.builtin("peg-solitaire").level(".oo.")
    assert (gridrule.count(level).states, gridrule.count(level, symmetry=True).states) == (3, 2)


def test_an_analysis_has_boards_and_numbers() -> None:
    analysis = gridrule.analyze("sokoban", "#@ $ . #")
    assert (analysis.complete, analysis.cost, analysis.shortest_solutions) == (True, 3, 1)
    assert (analysis.states, analysis.dead_ends) == (14, 5)
    assert analysis.needed_moves == ["walk", "push"]
    assert gridrule.solve(analysis.nearest_dead_end.board).status == "unsolvable"
    assert gridrule.solve(analysis.hardest_start.board).cost == analysis.hardest_start.cost


def test_an_analysis_finds_spare_pieces_and_overestimates() -> None:
    rules = 'piece a "a"\npiece b "b"\nempty "."\nmove go: [a] -> [b]\ngoal none(a)\n'
    analysis = gridrule.analyze(rules + "heuristic twice = 2 * count(a)\n", "...\n.ba\n...")
    assert analysis.spare_pieces == [gridrule.Piece("b", [(1, 1)])]
    excess = analysis.heuristics["twice"]
    assert (excess.estimate, excess.position.cost) == (2, 1)


def test_an_explanation_says_what_auto_does(corridor: Level) -> None:
    assert "auto" in dict(gridrule.explain(corridor))


def test_pandas_takes_a_comparison(corridor: Level, tiles: Level) -> None:
    rows = gridrule.compare([corridor, tiles], strategies=["bfs", "astar:distance", "editorial"])
    frame = pd.DataFrame(rows)
    assert frame[frame.applies].groupby("contender").cost.sum().to_dict() == {
        "astar:distance": 9,
        "bfs": 9,
    }
    assert list(frame[~frame.applies].strategy) == ["editorial"] * 2
    with pytest.raises(gridrule.UnknownNameError):
        gridrule.compare(corridor, strategies=["bfs", "nothing"])


def test_a_comparison_tells_levels_apart_and_tries_each_heuristic(corridor: Level) -> None:
    rows = gridrule.compare([corridor, corridor], heuristics={"mine": lambda _: 0})
    assert [row["level"] for row in rows if row["contender"] == "astar:mine"] == [1, 2]


def test_lines_that_are_given_as_levels_draw_a_warning() -> None:
    lines = ["oo.", "..o"]
    with pytest.warns(gridrule.InputWarning, match="lines of one"):
        assert len(gridrule.solve_all("peg-solitaire", lines)) == 2
    assert len(gridrule.solve_all("peg-solitaire", [lines])) == 1


def test_boards_have_an_order(tiles: Level) -> None:
    first, second = (board for _, board in tiles.start.successors()[:2])
    assert (first < second) != (second < first)
