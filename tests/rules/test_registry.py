"""No rule is written and then never run."""

import subprocess
import sys

import pytest

from memlint.rules import RULES
from memlint.rules.registry import LINKS

from support import PROJECT

LOAD_THE_REST = """
import importlib, pkgutil, sys
import memlint.rules as rules

rules.__path__ += sys.argv[1:]
for module in pkgutil.walk_packages(rules.__path__, "memlint.rules."):
    count = len(rules.RULES)
    importlib.import_module(module.name)
    if len(rules.RULES) > count:
        print(module.name)
"""
NEW_MODULE = """
from memlint.rules.registry import NOTES

@NOTES.note_rule("warning", "note")
def leftover_todo(tree, note):
    return ()
"""


def unlisted_modules(*folders):
    command = [sys.executable, "-c", LOAD_THE_REST, *folders]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=True).stdout.split()


def test_every_module_with_a_rule_is_listed():
    assert unlisted_modules() == [], "add these to _MODULES in memlint/rules/__init__.py"


def test_an_unlisted_module_is_noticed(tmp_path):
    (tmp_path / "todos.py").write_text(NEW_MODULE)
    assert "memlint.rules.todos" in unlisted_modules(tmp_path)


def test_a_rule_cannot_replace_its_namesake():
    def dangling_wikilink(tree, focus):
        return ()

    first = RULES["dangling-wikilink"]
    with pytest.raises(ValueError, match="two rules are named dangling-wikilink"):
        LINKS.tree_rule("info", "note")(dangling_wikilink)
    assert RULES["dangling-wikilink"] is first
