"""Write a grid puzzle as a few lines of rules, and get the solver an expert would have written.

>>> import gridrule
>>> result = gridrule.solve("sokoban", "#@ $ .#")
>>> result.cost, result.optimal, result.moves[0]
(3, True, 'walk r1c2 r1c3')

`Rules` read `Level`s, and a `Board` is a position of one. `solve`, `count`, `analyze`, `compare`
and `generate` take any of these, or plain text. `search` is for problems with no grid.
"""

from . import _native
from ._analysis import Analysis, Overestimate, Piece, Position, analyze
from ._board import Board, Breach, Cell, Level, Move
from ._errors import (
    Error,
    FaultError,
    IllegalMoveError,
    InconsistentError,
    InputWarning,
    LevelError,
    NotApplicableError,
    RulesError,
    ShortfallWarning,
    StoppedError,
    UnknownNameError,
)
from ._generation import generate
from ._options import Limits, Options, Progress, Tuning
from ._problem import count_states, search
from ._results import Census, Hint, Outcome, Result, Solution, Solutions, Status
from ._rules import Levels, Rules
from ._solving import (
    compare,
    count,
    explain,
    heuristics,
    hint,
    improve,
    puzzles,
    solutions,
    solve,
    solve_all,
    strategies,
)

__version__: str = _native.VERSION

__all__ = [
    "Analysis",
    "Board",
    "Breach",
    "Cell",
    "Census",
    "Error",
    "FaultError",
    "Hint",
    "IllegalMoveError",
    "InconsistentError",
    "InputWarning",
    "Level",
    "LevelError",
    "Levels",
    "Limits",
    "Move",
    "NotApplicableError",
    "Options",
    "Outcome",
    "Overestimate",
    "Piece",
    "Position",
    "Progress",
    "Result",
    "Rules",
    "RulesError",
    "ShortfallWarning",
    "Solution",
    "Solutions",
    "Status",
    "StoppedError",
    "Tuning",
    "UnknownNameError",
    "analyze",
    "compare",
    "count",
    "count_states",
    "explain",
    "generate",
    "heuristics",
    "hint",
    "improve",
    "puzzles",
    "search",
    "solutions",
    "solve",
    "solve_all",
    "strategies",
]

# Tracebacks and pickles then name an exception as users do.
for _class in (Error, *Error.__subclasses__(), InputWarning, ShortfallWarning):
    _class.__module__ = __name__
