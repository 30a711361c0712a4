"""Profiles: how each memory system differs from the defaults. Rules read these fields, never the name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

from memlint.model import Severity


class Profile(NamedTuple):
    name: str
    # What a wikilink names: a `name:` or a file, a `name:` alone, or a stem in any letter case.
    wikilinks: Literal["name-or-file", "name", "stem"] = "name-or-file"
    # A pattern for the text in double brackets that tells the host how to send a reply, and is no link.
    reply_tags: str = ""
    # The tree is a whole project, of which only the Markdown outside dot folders is memory.
    is_whole_project: bool = False
    # The index is a manifest with hubs and closets, and no loader cuts it.
    has_memex_manifest: bool = False
    has_typed_edges: bool = False
    judges_mem_references: bool = False
    judges_frontmatter_links: bool = False
    # `mem://name` is a reference too, to a note that may well be kept outside git.
    judges_mem_urls: bool = False
    expects_index: bool = True
    requires_entries: bool = True
    # Every note is read at the start of each task, rather than the index alone.
    loads_every_note: bool = False
    # The agent starts with the names of the notes, and opens even the index only when it needs to.
    loads_names_only: bool = False
    # Of a file that is too large, the agent gets the start and the end.
    cuts_the_middle: bool = False
    # `USER.md` is read at the start of each session too.
    loads_user_note: bool = False
    entries_stay_in_tree: bool = False
    first_paragraph_describes: bool = False
    compares_stems_and_links: bool = False
    never_deletes: bool = False
    # Every note should have a `tier`, and the body of one that has none is a person's to edit.
    uses_groundwork_tiers: bool = False
    reads_loop_settings: bool = False
    expects_harness: bool = False
    # The tree is the public copy of a private one, as a `.memory/` is whatever its profile.
    is_public_copy: bool = False
    # The agent writes a note in one commit, and its entry in the next.
    lists_later: bool = False
    adds: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = MappingProxyType({})
    # Rules whose warnings are about what the agent's own prompt allows, so its hook only mentions them.
    reminders: tuple[str, ...] = ()
    limits: Mapping[str, int] = MappingProxyType({})
    budget_is_advice: bool = False


_SERENA = Profile("serena", judges_mem_references=True, loads_names_only=True, expects_index=False)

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
        Profile("claude", severities={"dangling-wikilink": "warning"}, reminders=("dangling-wikilink",)),
        Profile("memory-bank", expects_index=False, requires_entries=False, loads_every_note=True),
        Profile(
            "openclaw",
            expects_index=False,
            requires_entries=False,
            cuts_the_middle=True,
            reply_tags=r"(?i)reply_to(?:_current| ?:.*)?|audio_as_voice|/?tts(?::.*)?",
            loads_user_note=True,
            severities={"dangling-wikilink": "warning", "index-too-large": "warning"},
            limits={"index_lines": 0, "index_characters": 20_000, "index_budget_percent": 0},
        ),
        Profile(
            "lovable",
            judges_mem_urls=True,
            expects_index=False,
            lists_later=True,
            severities={"index-too-large": "warning"},
        ),
        Profile(
            "memex",
            wikilinks="stem",
            is_whole_project=True,
            has_memex_manifest=True,
            has_typed_edges=True,
            judges_frontmatter_links=True,
            expects_index=False,
            compares_stems_and_links=True,
            adds=("memex",),
        ),
        Profile(
            "groundwork",
            never_deletes=True,
            uses_groundwork_tiers=True,
            reads_loop_settings=True,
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
            is_public_copy=True,
            adds=("conventions", "index-entry-timeline", "session-id"),
            severities={"home-path": "error"},
            limits={"index_budget_lines": 50},
            budget_is_advice=True,
        ),
    )
}
