"""The many ways to name rules and levels, brought to one."""

import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path
from typing import TypeAlias

from ._board import Board, Level
from ._errors import Error, InputWarning, LevelError, warn
from ._rules import FilePath, Levels, Rules, file_name, shared

RulesLike: TypeAlias = Rules | FilePath
LevelLike: TypeAlias = Level | Board | FilePath | int | list[str]
LevelsLike: TypeAlias = LevelLike | Iterable[LevelLike]


def _is_file(given: object) -> bool:
    return isinstance(given, os.PathLike) or (isinstance(given, str) and os.path.isfile(given))


def as_rules(given: object) -> Rules:
    """Rules from their text, their file or the name of a built-in puzzle."""
    if isinstance(given, Rules):
        return given
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"expected rules, a path or a puzzle's name, not {type(given).__name__}")
    if isinstance(given, str) and "\n" in given:
        rules = shared("rules", given.encode())
    elif _is_file(given) or {".", "/", os.sep} & set(os.fspath(given)):
        rules = shared(file_name(given), Path(given).read_bytes())
    else:
        rules = shared(os.fspath(given))
    warn(rules._handle.warnings())
    return rules


def _read(rules: Rules, given: FilePath | None) -> Levels:
    if given is None:
        return rules.levels()
    if _is_file(given):
        return rules.load_levels(given)
    text = os.fspath(given)
    levels = rules.levels(text)
    if "\n" not in text and (Path(text).suffix[1:].isalpha() or os.sep in text):
        try:
            levels._handle.puzzle(0)
        except LevelError as error:
            error.add_note(f"There is no file {text!r}, so this was read as the text of a level.")
            raise
    return levels


def _board(rules: Rules | None, given: object) -> Board:
    if isinstance(given, Level | Board):
        board = given.start if isinstance(given, Level) else given
        if rules is not None and board.level.rules != rules:
            raise LevelError(f"this level was read under {board.level.rules!r}, not {rules!r}")
        return board
    if rules is None:
        raise TypeError(f"expected a level or a board, not {type(given).__name__}")
    if given is None or isinstance(given, str | os.PathLike):
        return _read(rules, given)._only().start
    if isinstance(given, Integral):
        levels, number = rules.levels(), int(given)
        if not 1 <= number <= len(levels):
            raise LevelError(f"there is no level {number}: the rules have 1 to {len(levels)}")
        return levels[number - 1].start
    if isinstance(given, list | tuple):
        return rules.level(given).start
    raise TypeError(f"expected a level, its text or its number, not {type(given).__name__}")


def one_board(first: RulesLike | Level | Board, level: LevelLike | None) -> Board:
    """The position that the two leading arguments of a function name."""
    if level is None and isinstance(first, Level | Board):
        return _board(None, first)
    return _board(as_rules(first), level)


def as_level(board: Board) -> Level:
    """The level that starts at a board."""
    if board == board.level.start:
        return board.level
    text = board.to_text()
    if text is None:
        cause = "this needs a level, and no level file can say that it starts at this board"
        mend = "give `board.level`, or use solve()"
        raise LevelError(f"{cause}: {mend}", cause=cause, help=mend)
    return board.level.rules.level(text)


def _are_lines(rules: Rules, given: object) -> bool:
    """Whether some strings, which are taken as a level each, would make one level together."""
    if not isinstance(given, list | tuple) or len(given) < 2:
        return False
    if not all(isinstance(line, str) and "\n" not in line for line in given):
        return False
    try:
        levels = rules.levels("\n".join(given))
        return len(levels) == 1 and not levels._handle.puzzle(0).warnings()
    except Error:
        return False


def many_boards(first: RulesLike | LevelsLike, levels: LevelsLike | None) -> list[Board]:
    """The positions that the two leading arguments of a function name."""
    has_rules = levels is not None or isinstance(first, Rules | str | os.PathLike)
    rules = as_rules(first) if has_rules else None
    given: object = levels if has_rules else first
    if rules and (given is None or isinstance(given, str | os.PathLike)):
        given = _read(rules, given)
    if rules and _are_lines(rules, given):
        cause = "each string of this list is read as a level, though they could be the lines of one"
        mend = "write [lines] for one level, or end each level with a line break"
        warn([InputWarning(f"{cause}: {mend}", cause=cause, help=mend)])
    return [_board(rules, one) for one in (given if isinstance(given, Iterable) else [given])]
