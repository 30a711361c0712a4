"""A rule is a generator with a docstring. Its family registers it under its function's name."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from memlint.graph import Note, Tree
from memlint.model import Problem, Severity, Skipped, Span
from memlint.parse.document import Document

if TYPE_CHECKING:
    from memlint.rules.text import RuleText

# The paths whose problems are wanted, or None for all. The engine drops any others, so a rule may ignore it.
Focus = Collection[str] | None
Results = Iterator[Problem | Skipped]
TreeCheck = Callable[[Tree, Focus], Iterable[Problem | Skipped]]
NoteCheck = Callable[[Tree, Note], Iterable[Problem | Skipped]]
# What a problem on a note depends on, and so which changes can bring it about:
#   note       that note's bytes
#   listing    its frontmatter, and what the indexes say
#   reference  those, its links, and where they lead
#   place      all of those
#   graph      the frontmatter of any note, and in a tree with no index its links too
#   tree       any file of the tree
#   change     what the change did, anywhere in the repository
Scope = Literal["note", "listing", "reference", "place", "graph", "tree", "change"]


class Usage(NamedTuple):
    """What became of a tree's suppression comments."""

    # The rules that ran to the end.
    ran: Collection[str]
    # The note, the comment and the name in it, for each that silenced something.
    used: Collection[tuple[str, Span, str]]
    # The note and the rule, for each finding about a note as a whole that nothing silenced.
    whole: Collection[tuple[str, str]]


Audit = Callable[[Tree, Usage], Iterable[Problem]]


class Rule(NamedTuple):
    id: str
    family: str
    severity: Severity
    scope: Scope
    docstring: str
    check: TreeCheck
    on_by_default: bool = True
    on_with_base: bool = False
    # Its subjects are private values, and its fixes come before all others.
    guards_privacy: bool = False
    # It also reports on a file that has a merge conflict.
    reads_conflicts: bool = False
    # It has nothing to check unless `--harness` is given.
    needs_harness: bool = False
    # It leaves out trees that are not published.
    published_only: bool = False
    # Some of its problems are errors, whatever its own severity.
    may_be_error: bool = False
    # What it finds depends on the base or on the machine, so a comment for it may be needed on another run.
    is_situational: bool = False
    # Its problems are about the note as a whole, although they point at one line of it.
    judges_whole_note: bool = False
    # An agent's next write is expected to settle it.
    is_reminder: bool = False
    # Problems of rules that share this are the same problem to `--since`.
    same_as: str = ""
    # For a rule that compares the notes in focus with each other: whether edits from these contents may make a pair.
    may_pair: Callable[[Tree, Mapping[str, Document]], bool] | None = None
    # More problems of a base, which a problem of this rule only continues.
    also_old: Callable[[Tree, Note], Iterable[Problem]] | None = None
    # Runs in place of `check`, after all other rules.
    audit: Audit | None = None

    @property
    def identity(self) -> str:
        return self.same_as or self.id

    def is_named_in(self, document: Document) -> bool:
        """Whether a suppression comment names this rule or its family."""
        return any(name in (self.id, self.family) for comment in document.suppressions for name, _ in comment.rules)

    @property
    def text(self) -> "RuleText":
        from memlint.rules.text import read_rule_text

        return read_rule_text(self.docstring)


RULES: dict[str, Rule] = {}
FAMILIES: list[str] = []


def live(tree: Tree) -> list[Note]:
    return tree.live


def scanned(tree: Tree) -> list[Note]:
    """Every file that the privacy rules look at."""
    return tree.scanned


def in_focus(notes: list[Note], focus: Focus) -> list[Note]:
    return notes if focus is None else [note for note in notes if note.path in focus]


def instructions_in(tree: Tree, focus: Focus) -> list[Note]:
    """The instruction files in focus. They are not read for a focus that is all inside the tree."""
    is_inside = focus is not None and all(path in tree.files for path in focus)
    return [] if is_inside else in_focus(tree.instructions, focus)


class Family:
    """Its methods are the decorators that register a rule. Extra keywords, here or there, set fields of `Rule`."""

    def __init__(self, name: str, **traits: Any) -> None:
        self.name, self._traits = name, traits
        FAMILIES.append(name)

    def tree_rule(self, severity: Severity, scope: Scope, **traits: Any) -> Callable[[TreeCheck], None]:
        """A rule that is called once for a tree."""

        def register(check: TreeCheck) -> None:
            if (rule_id := check.__name__.replace("_", "-")) in RULES:
                raise ValueError(f"two rules are named {rule_id}")
            docstring = check.__doc__ or ""
            RULES[rule_id] = Rule(rule_id, self.name, severity, scope, docstring, check, **self._traits | traits)

        return register

    def note_rule(
        self,
        severity: Severity,
        scope: Scope,
        among: Callable[[Tree], list[Note]] = live,
        where: Callable[[Tree, Note], object] | None = None,
        reads_instructions: bool = False,
        **traits: Any,
    ) -> Callable[[NoteCheck], None]:
        """A rule that is called for each note of `among` for which `where` holds."""

        def register(check: NoteCheck) -> None:
            @self.tree_rule(severity, scope, **traits)
            @wraps(check)
            def check_each(tree: Tree, focus: Focus) -> Results:
                for note in in_focus(among(tree), focus) + (instructions_in(tree, focus) if reads_instructions else []):
                    if where is None or where(tree, note):
                        yield from check(tree, note)

        return register

    def audit_rule(self, severity: Severity, **traits: Any) -> Callable[[Audit], None]:
        """A rule about what suppression comments did to the others."""
        return lambda audit: self.tree_rule(severity, "tree", audit=audit, **traits)(wraps(audit)(lambda *_: ()))


LINKS, INDEX, SIZE = Family("links"), Family("index"), Family("size")
PRIVACY = Family("privacy", guards_privacy=True, reads_conflicts=True)
NOTES, DUPLICATES, FRESHNESS, HABITS = Family("notes"), Family("duplicates"), Family("freshness"), Family("habits")
MEMEX, CONVENTIONS = Family("memex", on_by_default=False), Family("conventions", on_by_default=False)
