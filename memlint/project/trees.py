"""Builds a project's trees out of any snapshot of it, each under its own settings."""

from typing import TYPE_CHECKING

from memlint.graph import Change, Tree
from memlint.graph.build import build_tree
from memlint.graph.facts import Facts, Harness
from memlint.parse.document import Documents
from memlint.project.project import Project
from memlint.project.roots import listed_folder
from memlint.rules import CATALOG
from memlint.settings.effective import Settings, combine
from memlint.settings.profiles import PROFILES
from memlint.source.left_out import LeftOut, left_out_of
from memlint.source.native import is_inside
from memlint.source.snapshot import Snapshot
from memlint.systems.discovery import Roots, files_of
from memlint.systems.locations import ANY_FOLDER, project_of
from memlint.systems.own_settings import Groundwork, read_groundwork

if TYPE_CHECKING:
    from memlint.graph.repository import Repository

_MIRRORED_PROFILES = ("dotmemory", "claude", "groundwork")


def read_tree(
    project: Project, root: str, roots: Roots, snapshot: Snapshot, documents: Documents, change: Change
) -> Tree:
    """Builds one tree out of a snapshot, under the project's current settings."""
    project.request.on_progress(f"reading {project.workspace.shown(root) or '.'}")
    groundwork = read_groundwork(project.snapshot, project_of(root))
    settings = _settings(project, root, roots[root].profile, groundwork, change.has_base)
    is_local = "/.claude/agent-memory-local/" in f"{project.workspace.location}/{root}/"
    facts = Facts(
        project.request.today,
        project.history,
        change,
        denied_terms=project.denied_terms.get(settings.denied_terms_file or ""),
        why_unpublished=_why_unpublished(project, root, files_of(snapshot, root, roots[root]), snapshot, is_local),
        is_local_memory=is_local,
        is_merging=project.is_merging and change.has_base,
        is_cut_by_loader=_is_loaded_by_claude(project, root) or settings.profile.reads_loop_settings,
        lists_old_findings=project.request.lists_old_findings,
        dates_from_history=project.request.dates_from_history,
        is_partial_commit=project.request.commit_of == "paths",
        left_out=lambda everywhere: _left_out(project, root, everywhere),
        find_owner=lambda: _owner(project, root),
    )
    if groundwork and settings.profile.reads_loop_settings:
        facts = facts._replace(habits=groundwork.habits, habit_cases=groundwork.cases)
    if project.request.harness:
        mirrored = _mirrored_root(project, roots)
        if root == mirrored:
            facts = facts._replace(harness=_harness(project, documents), harness_absence=project.harness_absence)
        elif mirrored is None:
            facts = facts._replace(harness_absence="`--harness` needs a `.memory/` to compare with")
    return build_tree(root, roots, snapshot, settings, facts, documents)


def _left_out(project: Project, root: str, everywhere: bool) -> LeftOut:
    git = project.workspace.git
    if git is None or project.request.source == "disk":
        return LeftOut()
    return project.snapshot.derived(left_out_of, git, root, everywhere)


def _owner(project: Project, root: str) -> "Repository | None":
    from memlint.project.owner import owning_repository

    return owning_repository(project, root)


def _settings(project: Project, root: str, profile: str, groundwork: Groundwork | None, has_base: bool) -> Settings:
    config, flags = project.config, project.request.flags
    layers = [config.top, flags]
    for path, layer in config.trees.items():
        if root in (path, listed_folder(project.snapshot, path)):
            layers = [config.top.under(layer), layer, flags]
    chosen = PROFILES[next((layer.profile for layer in reversed(layers) if layer.profile), profile)]
    catalog = CATALOG._replace(on_by_default=CATALOG.on_by_default | CATALOG.on_with_base) if has_base else CATALOG
    return combine(chosen, groundwork.limits if groundwork and chosen.reads_loop_settings else {}, layers, catalog)


def _why_unpublished(project: Project, root: str, files: list[str], snapshot: Snapshot, is_local: bool) -> str:
    workspace = project.workspace
    shown = f"`{workspace.shown(root) or '.'}`"
    is_submodule = workspace.git is not None and is_inside(workspace.root, project.home)
    if workspace.is_outside and not is_submodule:
        return f"{shown} is outside the repository"
    # What git tracks is published, wherever it is.
    if not all(path in snapshot.untracked or path in snapshot.ignored for path in files):
        return ""
    if workspace.is_private(root, project.home):
        return f"{shown} is the agent's private folder"
    if files and all(path in snapshot.ignored for path in files):
        return f"git ignores {shown}"
    return f"{shown} is local memory that git does not track" if is_local else ""


def _mirrored_root(project: Project, roots: Roots) -> str | None:
    """The one tree that the private folder is a copy of. A subagent's memory is its own."""
    named = [root for root in project.workspace.named if root in roots]
    if len(named) == 1 and project.request.harness != "auto":
        return named[0]
    if ".memory" in roots:
        return ".memory"
    others = [
        root
        for root, each in roots.items()
        if not each.owns and each.profile in _MIRRORED_PROFILES and "agent-memory" not in root
    ]
    return others[0] if len(others) == 1 else None


def _harness(project: Project, documents: Documents) -> Harness | None:
    if project.harness is None:
        return None
    from memlint.graph.harness import read_harness

    settings = combine(PROFILES["claude"], {}, [], CATALOG)
    facts = Facts(project.request.today, None, Change([], project.harness.snapshot))
    private = build_tree("", {"": ANY_FOLDER}, project.harness.snapshot, settings, facts, documents)
    return read_harness(private, project.harness.shown)


def _is_loaded_by_claude(project: Project, root: str) -> bool:
    workspace = project.workspace
    return "/.claude/" in f"/{root}/" or (workspace.is_outside and workspace.is_private(root, project.home))
