"""The examples of the manual and the docstrings print what they show."""

import doctest
import re
from pathlib import Path

import pytest

import gridrule

ROOT = Path(__file__).parents[2]
PUBLIC = [getattr(gridrule, name) for name in gridrule.__all__ if name != "Cell"]


def run(text: str, name: str, names: dict[str, object]) -> doctest.TestResults:
    examples = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    return doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_pages(page: str) -> None:
    text = (ROOT / page).read_text(encoding="utf-8")
    results = run(re.sub(r"(?m)^```.*$", "", text), page, {})
    assert (results.failed, results.attempted) == (0, text.count(">>> "))


def test_docstrings() -> None:
    results = [run(item.__doc__, str(item), dict(vars(gridrule))) for item in [gridrule, *PUBLIC]]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 0


def test_the_package_ships_its_types() -> None:
    files = {path.name for path in Path(gridrule.__file__).parent.iterdir()}
    assert {"py.typed", "_native.pyi"} <= files
