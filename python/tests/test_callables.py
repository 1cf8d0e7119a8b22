"""Heuristics and whole problems that are written in Python."""

import heapq
import itertools
import math
import random
import threading
import traceback
import weakref
from collections.abc import Callable
from dataclasses import dataclass

import pytest

import gridrule
from gridrule import Board, Level

STRATEGIES = ["astar", "beam", "bfs", "dfs", "dijkstra", "greedy", "idastar"]


class MineError(Exception):
    """An exception that gridrule knows nothing of."""


def misplaced(board: Board) -> int:
    tiles = [tile for row in board.to_list() for tile in row]
    return sum(tile not in (0, home) for home, tile in enumerate(tiles, 1))


def steps(number: int) -> list[tuple[int, int]]:
    return [(number + 1, 1), (number + 2, 1)]


def failing_after(calls: int, function: Callable, made: list[object]) -> Callable:
    def failing(state: object) -> object:
        made.append(state)
        if len(made) > calls:
            raise MineError(len(made))
        return function(state)

    return failing


def test_a_heuristic_guides_and_proves_only_if_admissible(tiles: Level) -> None:
    blind = gridrule.solve(tiles, heuristic=lambda _: 0)
    guided = gridrule.solve(tiles, heuristic=misplaced, admissible=True)
    assert (guided.cost, guided.optimal) == (6, True)
    assert guided.expanded < blind.expanded
    assert not gridrule.solve(tiles, heuristic=misplaced).optimal


def test_a_heuristic_sees_ordinary_boards_on_the_calling_thread(corridor: Level) -> None:
    seen = set()

    def note(board: Board) -> float:
        seen.add((board, threading.get_ident()))
        return 0.5

    results = gridrule.solve_all([corridor, corridor], heuristic=note, threads=2)
    assert {(board, threading.get_ident()) for board in results[0].boards()} <= seen
    assert {thread for _, thread in seen} == {threading.get_ident()}


@pytest.mark.parametrize("strategy", ["astar", "greedy", "idastar"])
def test_a_dead_end_proves_something_only_with_a_promise(corridor: Level, strategy: str) -> None:
    options = {"heuristic": lambda board: 0 if board.is_goal else math.inf, "strategy": strategy}
    assert gridrule.solve(corridor, **options).status == "solved"
    assert gridrule.solve(corridor, **options, admissible=True).status == "unsolvable"


def test_a_false_promise_is_caught_by_a_comparison(tiles: Level) -> None:
    with pytest.raises(gridrule.InconsistentError):
        gridrule.compare(
            tiles,
            strategies=["bfs", "astar:dead"],
            heuristics={"dead": lambda _: math.inf},
            admissible=True,
        )


@pytest.mark.parametrize("calls", [0, 5])
@pytest.mark.parametrize("strategy", ["astar", "beam", "dfs", "greedy", "idastar"])
def test_an_exception_in_a_heuristic_arrives_whole(tiles: Level, strategy: str, calls: int) -> None:
    with pytest.raises(MineError) as caught:
        gridrule.solve(tiles, strategy=strategy, heuristic=failing_after(calls, misplaced, []))
    assert caught.value.args == (calls + 1,)
    assert traceback.extract_tb(caught.tb)[-1].name == "failing"


@pytest.mark.parametrize(
    ("estimate", "error"),
    [(None, TypeError), ("1", TypeError), (-1, ValueError), (math.nan, ValueError)],
)
def test_an_estimate_must_be_a_number(tiles: Level, estimate: object, error: type) -> None:
    with pytest.raises(error, match="a heuristic must return"):
        gridrule.solve(tiles, heuristic=lambda _: estimate)


@pytest.mark.parametrize("strategy", ["astar", "dijkstra", "idastar"])
def test_random_graphs_against_a_plain_dijkstra(strategy: str) -> None:
    dice = random.Random(7)
    for _ in range(40):
        edges = [[(dice.randrange(10), dice.randint(1, 9)) for _ in range(2)] for _ in range(10)]
        least, queue = {}, [(0, 0)]
        while queue:
            cost, node = heapq.heappop(queue)
            if node not in least:
                least[node] = cost
                for after, price in edges[node]:
                    heapq.heappush(queue, (cost + price, after))
        found = gridrule.search(0, edges.__getitem__, lambda node: node == 9, strategy=strategy)
        assert (found.cost, found.optimal) == (least.get(9), 9 in least)
        assert found.status == ("solved" if 9 in least else "unsolvable")
        assert gridrule.count_states(0, edges.__getitem__).states == len(least)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_finds_a_path_and_passes_exceptions_on(strategy: str) -> None:
    def is_goal(number: int) -> bool:
        return number >= 5

    def search(wrap: Callable) -> list[int]:
        callables = wrap(steps), wrap(is_goal)
        return gridrule.search(0, *callables, heuristic=wrap(lambda _: 0), strategy=strategy).states

    # The last calls are made when the goal has been found, to work out the path.
    for calls in itertools.count():
        made: list[object] = []
        try:
            path = search(lambda function: failing_after(calls, function, made))  # noqa: B023
        except MineError:
            assert len(made) == calls + 1
        else:
            break
    assert (path[0], is_goal(path[-1]), len(made)) == (0, True, calls)


def test_successors_that_change_their_mind_are_refused() -> None:
    edges = {0: [(1, 1)], 1: [(2, 1)]}
    with pytest.raises(ValueError, match="same"):
        gridrule.search(0, lambda node: edges.pop(node, []), lambda node: node == 2)


def test_states_with_one_hash_stay_apart() -> None:
    assert hash(-1) == hash(-2)
    assert gridrule.search(0, lambda n: [(n - 1, 1)], lambda n: n == -3).states == [0, -1, -2, -3]


def test_an_exception_in_comparing_states_arrives() -> None:
    class Touchy:
        def __hash__(self) -> int:
            return 1

        def __eq__(self, other: object) -> bool:
            raise MineError

    with pytest.raises(MineError):
        gridrule.count_states(Touchy(), lambda _: [(Touchy(), 1)])


@pytest.mark.parametrize(
    ("given", "error", "words"),
    [
        ([1], TypeError, "pairs"),
        (None, TypeError, "not iterable"),
        ([([], 1)], TypeError, "unhashable"),
        ([(1, -1)], ValueError, "whole number"),
        ([(1, 1.5)], ValueError, "whole number"),
        ([(1, 2**70)], ValueError, "whole number"),
    ],
)
def test_bad_successors_are_named(given: object, error: type, words: str) -> None:
    with pytest.raises(error, match=words):
        gridrule.search(0, lambda _: given, lambda _: False)


@pytest.mark.parametrize("limit", [{"timeout": 0.05}, {"max_nodes": 100}, {"memory": "100K"}])
def test_a_limit_stops_an_endless_problem(limit: dict) -> None:
    assert gridrule.search(0, steps, lambda _: False, **limit).status == "stopped"
    assert not gridrule.count_states(0, steps, **limit).complete


def test_states_are_let_go() -> None:
    @dataclass(frozen=True)
    class Node:
        number: int

    made = []

    def successors(node: Node) -> list[tuple[Node, int]]:
        after = Node(node.number + 1)
        made.append(weakref.ref(after))
        return [(after, 1)]

    assert gridrule.search(Node(0), successors, lambda node: node.number == 20).cost == 20
    assert {ref() for ref in made} == {None}
