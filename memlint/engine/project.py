"""One workspace with its config: finds and builds the trees of any snapshot of it."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

from memlint.engine.request import Request
from memlint.errors import MemlintError
from memlint.parse.document import Documents
from memlint.rules import CATALOG
from memlint.settings.config import Config
from memlint.settings.effective import Settings, combine
from memlint.settings.profiles import PROFILES
from memlint.source.discovery import Roots, find_trees
from memlint.source.disk import plain_folder
from memlint.source.history import History
from memlint.source.native import is_inside, on_disk
from memlint.source.private import find_harness, private_root
from memlint.source.snapshot import Snapshot
from memlint.source.systems import Groundwork, project_of, read_groundwork
from memlint.source.user_files import read_denied_terms
from memlint.source.workspace import Workspace
from memlint.tree.build import build_tree
from memlint.tree.facts import Base, Facts, Harness
from memlint.tree.mirror import read_harness
from memlint.tree.tree import Tree

_MIRRORED_PROFILES = ("dotmemory", "claude", "groundwork")


class Project:
    def __init__(self, request: Request, workspace: Workspace, config: Config, home: str, today: Snapshot) -> None:
        """`home` is the folder that the config's own paths start from. Every setting is read from `today`."""
        self._request, self._workspace, self._home, self._today = request, workspace, home, today
        if workspace.is_outside:
            config = config._replace(trees={}, top=config.top._replace(exclude=None))
        self._config = config
        self.history = History(workspace.git) if workspace.git else None
        self.documents = Documents()
        self.notices: list[str] = []
        self._denied_terms = cache(read_denied_terms)
        self._harness_folder, self._harness_absence = self._find_harness()

    def find_roots(self, snapshot: Snapshot) -> Roots:
        roots = find_trees(snapshot, self._workspace.location, self.notices if snapshot is self._today else [])
        configured = (_listed_folder(snapshot, path) for path in self._config.trees)
        return {folder: "dotmemory" for folder in configured if folder is not None} | roots

    def check_configured_trees(self, bases: Sequence[Snapshot]) -> None:
        for path in self._config.trees:
            if any(_listed_folder(snapshot, path) is not None for snapshot in (self._today, *bases)):
                continue
            if not os.path.isdir(on_disk(self._workspace.root, path)):
                advice = "Correct its `path`, or remove it."
                raise MemlintError(f"{self._config.source}: the tree `{path}` is not a folder. {advice}")
            self.notices.append(f"git lists no file in the tree `{path}`; name it as a PATH to lint it")

    def is_private(self, root: str) -> bool:
        """Whether a folder is the agent's own, by its real path or by the one that reached it."""
        spellings = (on_disk(self._workspace.root, root), on_disk(self._workspace.location, root))
        return any(private_root(folder, self._home) for folder in spellings)

    def build(
        self,
        root: str,
        roots: Roots,
        snapshot: Snapshot,
        bases: Sequence[Base] = (),
        pending_renames: Callable[[], Mapping[str, str]] = dict,
    ) -> Tree:
        self._request.on_progress(f"reading {self._workspace.shown(root) or '.'}")
        groundwork = read_groundwork(self._today, project_of(root))
        settings = self._settings(root, roots[root], groundwork, has_base=bool(bases))
        facts = self._facts(root, snapshot, settings)._replace(bases=bases, pending_renames=pending_renames)
        if groundwork and settings.profile.has_lifecycle:
            facts = facts._replace(habits=groundwork.habits, habit_cases=groundwork.cases)
        if self._request.harness:
            mirrored = self._mirrored_root(roots)
            if root == mirrored:
                facts = facts._replace(harness=self._harness, harness_absence=self._harness_absence)
            elif mirrored is None:
                facts = facts._replace(harness_absence="`--harness` needs a `.memory/` to compare with")
        return build_tree(root, roots, snapshot, settings, facts, self.documents)

    def _settings(self, root: str, profile: str, groundwork: Groundwork | None, has_base: bool) -> Settings:
        layers = [self._config.top, self._request.flags]
        for path, layer in self._config.trees.items():
            if root in (path, _listed_folder(self._today, path)):
                layers = [self._config.top.under(layer), layer, self._request.flags]
        chosen = PROFILES[next((layer.profile for layer in reversed(layers) if layer.profile), profile)]
        catalog = CATALOG._replace(on_by_default=CATALOG.on_by_default | {"stale-index-entry"}) if has_base else CATALOG
        return combine(chosen, groundwork.limits if groundwork and chosen.has_lifecycle else {}, layers, catalog)

    def _facts(self, root: str, snapshot: Snapshot, settings: Settings) -> Facts:
        is_local = "/.claude/agent-memory-local/" in f"{self._workspace.location}/{root}/"
        terms_file = settings.denied_terms_file
        return Facts(
            self._request.today,
            self.history,
            denied_terms=self._denied_terms(terms_file, self._home) if terms_file else None,
            unpublished=self._why_unpublished(root, snapshot, is_local),
            is_local_memory=is_local,
            may_blame=self._request.may_blame,
        )

    def _why_unpublished(self, root: str, snapshot: Snapshot, is_local: bool) -> str:
        workspace, files = self._workspace, snapshot.under(root)
        shown = f"`{workspace.shown(root) or '.'}`"
        is_submodule = workspace.git is not None and is_inside(workspace.root, self._home)
        if workspace.is_outside and not is_submodule:
            return f"{shown} is outside the repository"
        # What git tracks is published, wherever it is.
        if not all(path in snapshot.untracked or path in snapshot.ignored for path in files):
            return ""
        if self.is_private(root):
            return f"{shown} is the agent's private folder"
        if files and all(path in snapshot.ignored for path in files):
            return f"git ignores {shown}"
        return f"{shown} is local memory that git does not track" if is_local else ""

    def _mirrored_root(self, roots: Roots) -> str | None:
        """The one tree that the private folder is a copy of. A subagent's memory is its own."""
        named = [root for root in self._workspace.named if root in roots]
        if len(named) == 1 and self._request.harness != "auto":
            return named[0]
        if ".memory" in roots:
            return ".memory"
        others = [
            root for root, profile in roots.items() if profile in _MIRRORED_PROFILES and "agent-memory" not in root
        ]
        return others[0] if len(others) == 1 else None

    def _find_harness(self) -> tuple[str | None, str]:
        """The folder that `--harness` names, or why there is none."""
        folder = self._request.harness
        if folder == "auto":
            folder, where = find_harness(self._workspace.root, self._workspace.git)
            if folder is None:
                return None, f"`--harness auto` found no private folder for this project in {where}"
        if not folder:
            return None, ""
        real = os.path.realpath(os.path.join(self._request.cwd, os.path.expanduser(folder)))
        if not os.path.isdir(real):
            raise MemlintError(f"--harness: {folder} is not a folder")
        return real, ""

    @cached_property
    def _harness(self) -> Harness | None:
        if self._harness_folder is None:
            return None
        settings, facts = combine(PROFILES["claude"], {}, [], CATALOG), Facts(self._request.today)
        return read_harness(build_tree("", [""], plain_folder(self._harness_folder), settings, facts, self.documents))


def _listed_folder(snapshot: Snapshot, path: str) -> str | None:
    """The real folder of a configured tree."""
    folder = snapshot.find(snapshot.real_path(path) or path)
    return folder if folder in snapshot.folders else None
