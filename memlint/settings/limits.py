"""The thresholds that a config can change. Each is a key of `[limits]`, with `-` for `_`."""

from typing import NamedTuple


class Limits(NamedTuple):
    """A size, count or age of 0 turns its check off."""

    index_lines: int = 200
    index_characters: int = 25_000
    index_bytes: int = 25_600
    index_budget_percent: int = 90
    index_budget_lines: int = 0
    index_entry_characters: int = 150
    index_coverage_percent: int = 50
    listing_habit_percent: int = 66
    user_note_characters: int = 4_000
    note_bytes: int = 32_768
    note_characters: int = 10_000
    note_sections: int = 15
    tree_notes: int = 2_000
    tree_bytes: int = 5_000_000
    duplicate_percent: int = 90
    similar_percent: int = 80
    containment_percent: int = 90
    duplicate_words: int = 25
    stem_edits: int = 2
    top_links: int = 5
    shared_links_percent: int = 80
    stale_days: int = 90
    bulk_import_notes: int = 10
    history_commits: int = 50_000
    habits_bytes: int = 8_000
    habits_rules: int = 24
    decisions_lines: int = 100
    decisions_warning_lines: int = 95
    decisions_compress_lines: int = 60
    decisions_cluster_entries: int = 3
    closet_entries: int = 30
    rename_percent: int = 90
    suggestions: int = 3
    agent_hook_characters: int = 10_000
    max_file_bytes: int = 4_000_000
    max_files: int = 50_000
    max_total_bytes: int = 100_000_000


LIMIT_KEYS = {field.replace("_", "-"): field for field in Limits._fields}


def exceeds(value: int, limit: int) -> bool:
    return 0 < limit < value
