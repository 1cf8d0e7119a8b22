"""Levels that several tests use."""

import pytest

import gridrule


@pytest.fixture
def corridor() -> gridrule.Level:
    """One step and two pushes from its goal."""
    return gridrule.Rules.builtin("sokoban").level("#@ $ .#")


@pytest.fixture
def tiles() -> gridrule.Level:
    """Six slides from its goal."""
    return gridrule.Rules.builtin("sliding").level("4 1 3\n7 2 6\n0 5 8")


@pytest.fixture
def endless() -> gridrule.Level:
    """Beyond any blind search."""
    return gridrule.Rules.builtin("sliding").level("14 13 15 7\n11 12 9 5\n6 0 2 1\n4 8 10 3")
