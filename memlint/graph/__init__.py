"""Trees, their notes and index, and every link with its reverse edge: worked out once, for all rules."""

from memlint.graph.change import Change as Change
from memlint.graph.entries import (
    is_first_in_line as is_first_in_line,
    is_listing as is_listing,
    is_main_link_of_line as is_main_link_of_line,
)
from memlint.graph.index import Entry as Entry
from memlint.graph.likely_targets import LikelyTargets as LikelyTargets, folded as folded
from memlint.graph.note import Note as Note, Role as Role
from memlint.graph.privacy import Privacy as Privacy, is_private as is_private
from memlint.graph.resolve import Reference as Reference, Status as Status, Via as Via
from memlint.graph.tree import Tree as Tree
