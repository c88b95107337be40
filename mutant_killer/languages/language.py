"""What we must know of a language to add tests to it.

To add one: describe its grammar in syntax.py, fill in a `Language` in a file of its own, and
list that in all_languages.py.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mutant_killer.languages.outline import Item
from mutant_killer.languages.references import SourceFile

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass(frozen=True)
class Language:
    read: Callable[[Node, Item], Item]
    """Says what a statement or a member of that container is."""

    # Patterns for a chain of calls without its arguments, such as "expect().not.toBe()".
    assertion: str
    skip: str

    test_names: tuple[str, ...]
    """A test file's name, less its extension, with {} for the source's. The usual one first."""
    test_home: Callable[[SourceFile, list[str]], tuple[str, str]]
    """From habits.py. Languages that share it can test each other's code."""
    uses: Callable[[SourceFile, str, str], int]
    """From references.py."""
    needs_container: str
    """A pattern for drafts that belong in the file's main container when they name none.
    Empty where all do."""
    indent: str = "    "
    top_level_gap: int = 1
    sorts_imports: bool = False
    unique_test_names: bool = False
    """Two test files may not share a name, even in different folders."""
    runs_on_load: bool = False
    """The bodies of containers run when the file is loaded, before any test."""
    prints_functions: bool = False
    """A function turned into a string gives its source."""
    objection: Callable[[Item, str, bool], str] = lambda item, path, has_older_code: ""
    """Why the language's runners make this new item unsafe, if they do."""
