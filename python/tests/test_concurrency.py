"""The interpreter's lock, Ctrl-C, progress and other processes.

Every long search here has a timeout, which it meets only if what is tested has failed.
"""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import gridrule
from gridrule import Level, Progress

LONG_SEARCHES = {
    "solve": partial(gridrule.solve, strategy="bfs"),
    "solve_all": lambda level, **limits: gridrule.solve_all([level] * 5, strategy="bfs", **limits),
    "count": gridrule.count,
    "analyze": gridrule.analyze,
    "compare": partial(gridrule.compare, strategies=["bfs", "dijkstra"]),
    "generate": lambda _, **limits: list(gridrule.generate("sokoban", **limits)),
    "heuristic": partial(gridrule.solve, heuristic=lambda _: 0),
    "search": lambda _, **limits: gridrule.search(1, lambda n: [(n + 1, 1)], (0).__eq__, **limits),
}
TIMEOUT = 30


@pytest.mark.parametrize("search", LONG_SEARCHES.values(), ids=LONG_SEARCHES)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_search(
    endless: Level, search: Callable
) -> None:
    heard: list[Progress] = []
    is_over = threading.Event()

    def press_ctrl_c_once_it_runs() -> None:
        while not is_over.wait(0.01):
            if heard:
                return signal.raise_signal(signal.SIGINT)

    # A process in the background starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    presser = threading.Thread(target=press_ctrl_c_once_it_runs)
    presser.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            search(endless, timeout=TIMEOUT, progress=heard.append)
    finally:
        is_over.set()
        presser.join()
        signal.signal(signal.SIGINT, handler)
    assert heard[-1].seconds < TIMEOUT / 2
    assert gridrule.solve("sokoban", "#@$.#").cost == 1


@pytest.mark.parametrize("search", LONG_SEARCHES.values(), ids=LONG_SEARCHES)
def test_progress_is_heard_on_the_calling_thread_and_can_raise(
    endless: Level, search: Callable
) -> None:
    def give_up(progress: Progress) -> None:
        if progress.expanded:
            raise TimeoutError(threading.get_ident())

    with pytest.raises(TimeoutError) as caught:
        search(endless, timeout=TIMEOUT, progress=give_up)
    assert caught.value.args == (threading.get_ident(),)


def test_threads_share_a_level(tiles: Level) -> None:
    with ThreadPoolExecutor(4) as pool:
        assert [result.cost for result in pool.map(gridrule.solve, [tiles] * 8)] == [6] * 8


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_another_process_searches_on_threads_after_this_one_has(
    endless: Level, method: str
) -> None:
    count = partial(gridrule.count, threads=2, max_nodes=50_000)
    here = count(endless)
    with multiprocessing.get_context(method).Pool(1) as pool:
        there = pool.apply_async(count, [endless]).get(TIMEOUT)
        start = pool.apply_async(getattr, [endless, "start"]).get(TIMEOUT)
    assert there.layers == here.layers
    assert start in {endless.start}
