"""Rules and levels in every form, and what is said when they are bad."""

import pickle
from pathlib import Path

import pytest

import gridrule
from gridrule import Level, Rules

PEGS = """piece peg "o"
empty "."
move jump: [peg peg empty] -> [empty empty peg]
goal count(peg) == 1
"""


def test_rules_come_as_text_paths_or_objects(tmp_path: Path) -> None:
    file = tmp_path / "pegs.rules"
    file.write_text(PEGS)
    for rules in PEGS, file, str(file), Rules(PEGS), Rules.load(file):
        assert gridrule.solve(rules, "oo.o").cost == 2


def test_levels_come_as_text_lines_paths_numbers_or_objects(tmp_path: Path) -> None:
    rules, file = Rules(PEGS + "---\noo.\n\noo.o\n"), tmp_path / "one.txt"
    file.write_text("oo.o")
    for level in (
        "oo.o",
        ["; title\n", "....\r\n", "oo.o\n"],
        file,
        str(file),
        2,
        rules.levels()[1],
        rules.level("oo.o").start,
    ):
        assert gridrule.solve(rules, level).cost == 2


def test_a_rules_file_is_read_again_after_it_changes(tmp_path: Path) -> None:
    file = tmp_path / "pegs.rules"
    for left, cost in (1, 2), (2, 1):
        file.write_text(PEGS.replace("== 1", f"== {left}"))
        assert gridrule.solve(file, "oo.o").cost == cost


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(tmp_path: Path, encoding: str, newline: str) -> None:
    rules, levels = tmp_path / "pegs.rules", tmp_path / "levels.txt"
    rules.write_text(PEGS, encoding=encoding, newline=newline)
    levels.write_text("; Étoile\noo.o\n", encoding=encoding, newline=newline)
    (result,) = gridrule.solve_all(rules, levels)
    assert (result.cost, result.start.level.title) == (2, "Étoile")


def test_the_format_follows_the_extension_unless_it_is_given(tmp_path: Path) -> None:
    rules, file = Rules(PEGS), tmp_path / "rows.lines"
    file.write_text("oo.o\noo..\n")
    assert len(rules.load_levels(file)) == 2
    assert len(rules.load_levels(file, format="text")) == 1
    with pytest.raises(gridrule.UnknownNameError, match="format"):
        rules.load_levels(file, format="pdf")


def test_a_missing_file_raises_what_python_would(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        gridrule.solve(str(tmp_path / "missing.rules"), "oo.")
    with pytest.raises(FileNotFoundError):
        gridrule.solve("sokoban", tmp_path / "missing.xsb")
    with pytest.raises(gridrule.LevelError, match="There is no file"):
        gridrule.solve("sokoban", "missing.xsb")


def test_an_error_carries_its_place_even_through_a_pickle() -> None:
    with pytest.raises(gridrule.RulesError) as caught:
        Rules('piece peg "o"\ngoal none(pegs)', name="mine.rules")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.file, error.line, error.column, error.text) == ("mine.rules", 2, 11, "pegs")
        assert "peg" in error.help
        assert str(error).startswith(error.cause)
        assert "mine.rules:2:11" in str(error)


def test_a_bad_level_does_not_harm_the_next() -> None:
    levels = Rules(PEGS).levels("oo.o\no?oo\noo.o\n\n; good\noo.\n")
    with pytest.raises(gridrule.LevelError) as caught:
        levels[0]
    assert (caught.value.line, caught.value.column) == (2, 2)
    assert (levels[-1].number, levels[-1].title) == (2, "good")
    assert levels[1:] == [levels[1]]
    with pytest.raises(IndexError):
        levels[2]


def test_a_warning_has_its_place_and_blames_the_caller() -> None:
    with pytest.warns(gridrule.InputWarning, match="repeated") as caught:
        gridrule.solve("sliding", "1 1\n2 0")
    assert caught[0].filename == __file__
    with pytest.warns(gridrule.InputWarning) as caught:
        Rules(PEGS + "piece unused\n")
    assert caught[0].message.line == 5


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("sokobann", "#@$.#"), gridrule.UnknownNameError, "sokoban"),
        (("sokoban",), gridrule.LevelError, "expected one level"),
        (("sokoban", 0), gridrule.LevelError, "no level 0"),
        (("sokoban", ""), gridrule.LevelError, "no level"),
        ((PEGS,), gridrule.LevelError, "no level"),
        (("sokoban", 1.5), TypeError, "not float"),
        (("sokoban", b"#@$.#"), TypeError, "not bytes"),
        ((None, "#@$.#"), TypeError, "not NoneType"),
    ],
)
def test_bad_arguments_are_named(arguments: tuple, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        gridrule.solve(*arguments)


def test_a_level_of_other_rules_is_refused(corridor: Level) -> None:
    assert gridrule.solve("sokoban", corridor).cost == 3
    with pytest.raises(gridrule.LevelError, match="was read under"):
        gridrule.solve("sokoban-pushes", corridor)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"timeuot": 1}, TypeError, "Did you mean 'timeout'"),
        ({"timeout": -1}, ValueError, "timeout"),
        ({"timeout": float("nan")}, ValueError, "timeout"),
        ({"timeout": "1"}, TypeError, "timeout"),
        ({"memory": "12Q"}, ValueError, "memory"),
        ({"memory": 0}, ValueError, "memory"),
        ({"max_nodes": 1.5}, TypeError, "max_nodes"),
        ({"threads": 0}, ValueError, "threads"),
        ({"threads": 10**6}, ValueError, "threads"),
        ({"weight": 0.5}, ValueError, "weight"),
        ({"width": 0}, ValueError, "width"),
        ({"progress": 3}, TypeError, "progress"),
        ({"heuristic": 3}, TypeError, "heuristic"),
        ({"any": True, "optimal": True}, ValueError, "exclude"),
        ({"strategy": "astr"}, gridrule.UnknownNameError, "astar"),
        ({"heuristic": "distanse"}, gridrule.UnknownNameError, "distance"),
    ],
)
def test_bad_options_are_named(
    corridor: Level, options: dict, error: type[Exception], words: str
) -> None:
    with pytest.raises(error, match=words):
        gridrule.solve(corridor, **options)
