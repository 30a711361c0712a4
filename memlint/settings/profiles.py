"""Profiles: how each memory system differs from the defaults. Rules read these fields, never the name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from memlint.model import Severity


class Profile(NamedTuple):
    name: str
    # What a wikilink names: a `name:` or a file, a `name:` alone, or a stem in any letter case.
    wikilinks: Literal["name-or-file", "name", "stem"] = "name-or-file"
    # One index with its sub-indexes, or Memex's manifest, hubs and closets.
    layout: Literal["index", "manifest"] = "index"
    judges_mem_references: bool = False
    judges_frontmatter_links: bool = False
    expects_index: bool = True
    entries_stay_in_tree: bool = False
    first_paragraph_describes: bool = False
    compares_stems_and_links: bool = False
    # groundwork's contract: notes are archived and never deleted, and only tiered ones are edited.
    has_lifecycle: bool = False
    expects_harness: bool = False
    adds: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = MappingProxyType({})
    limits: Mapping[str, int] = MappingProxyType({})
    budget_severity: Severity | None = None


_SERENA = Profile("serena", judges_mem_references=True, expects_index=False)

PROFILES = {
    profile.name: profile
    for profile in (
        Profile("dotmemory"),
        _SERENA,
        _SERENA._replace(
            name="serena-indexed",
            entries_stay_in_tree=True,
            adds=("index-entry-too-long", "note-not-atomic", "tree-too-large"),
        ),
        Profile("claude", severities={"dangling-wikilink": "warning"}),
        Profile(
            "memex",
            wikilinks="stem",
            layout="manifest",
            judges_frontmatter_links=True,
            expects_index=False,
            compares_stems_and_links=True,
            adds=("memex",),
        ),
        Profile(
            "groundwork",
            has_lifecycle=True,
            adds=("stale-note", "stale-index-entry"),
            limits={"index_budget_lines": 120},
        ),
        Profile(
            "throughline",
            wikilinks="name",
            judges_frontmatter_links=True,
            first_paragraph_describes=True,
            adds=("stale-note",),
        ),
        Profile(
            "mirror",
            expects_harness=True,
            adds=("conventions", "index-entry-timeline", "session-id"),
            severities={"home-path": "error"},
            limits={"index_budget_lines": 50},
            budget_severity="info",
        ),
    )
}
