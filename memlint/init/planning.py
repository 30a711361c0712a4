"""Adds the set-up to a plan, and says what is left to do."""

import os

from memlint import paths
from memlint.engine.analysis import Analysis
from memlint.errors import MemlintError
from memlint.init.insertion import CannotExtend, Insertion, data_of, into_data, into_script
from memlint.init.origin import installed_origin
from memlint.init.snippets import SCRIPT_LINE, as_toml
from memlint.init.targets import WORKFLOW, Survey, Target
from memlint.model import Fix
from memlint.parse.encoding import decode
from memlint.propose.draft import Draft, FileChange
from memlint.propose.plan import Plan, Step
from memlint.source.ignore import Ignores
from memlint.source.native import on_disk
from memlint.source.snapshot import REGULAR
from memlint.wording import listing


def with_set_up(plan: Plan, analysis: Analysis) -> tuple[Plan, list[str]]:
    workspace, draft, origin = analysis.project.workspace, plan.draft, installed_origin()
    if workspace.is_outside:
        raise MemlintError("--init sets up the repository that it runs in, and a PATH leads outside it")
    if workspace.git is None:
        raise MemlintError(f"--init needs a git repository, and {workspace.root} is not in one")
    survey = Survey(draft.snapshot, workspace.git, origin)
    targets, changed, steps, remarks = survey.targets(), dict(draft.changed), list(plan.steps), []
    for target in targets:
        try:
            if analysis.masker.found_in(target.path):
                raise CannotExtend("has a path that a patch must not repeat")
            changed[target.path] = _change(draft, target)
            steps.append(Step(Fix(target.title, target.evidence, True), "--init", (target.path,)))
        except CannotExtend as reason:
            lines = as_toml(data_of(target.snippet)) if target.path.endswith(".toml") else target.snippet
            remarks.append(f"left {target.path} alone, since it {reason}. Add this by hand:\n{lines.strip()}")
    if pipelines := survey.unknown_ci():
        remarks.append(f"left out a job in {listing(pipelines)}. Have one run `memlint --since BASE` in a full clone.")
    if origin is None and (targets or survey.lacking_ci()):
        left_out = f", and left out the CI job in {listing(jobs)}" if (jobs := survey.lacking_ci()) else ""
        remarks.append(
            f"this copy was not installed from a git URL that others can reach, so --init pinned nothing{left_out}. "
            "Hooks run the installed command. To pin it, first install with `pipx install git+URL`."
        )
    remarks += dict.fromkeys(f"still to do: {step}" for target in targets for step in target.steps)
    return Plan(Draft(analysis, changed, draft.removed), steps, plan.leftovers), remarks


def _change(draft: Draft, target: Target) -> FileChange:
    path, snapshot, root = target.path, draft.snapshot, draft.project.workspace.root
    places = [path, *paths.ancestors(path)[:-1]]
    if snapshot.real_path(path) != path or any(os.path.islink(on_disk(root, each)) for each in places):
        raise CannotExtend("is a symlink, or lies behind one")
    is_tracked = path in snapshot.modes and path not in snapshot.untracked
    if not is_tracked and Ignores(snapshot).covers(path):
        raise CannotExtend("is ignored by git")
    if path not in snapshot.modes:
        if snapshot.passes_through_file(path) or os.path.lexists(on_disk(root, path)):
            raise CannotExtend("is no file that git lists")
        is_script = target.snippet == SCRIPT_LINE
        data = ("#!/bin/sh\n" * is_script + target.snippet).encode()
        return FileChange(None, b"", (data,), data, "100755" if is_script else REGULAR)
    try:
        change = draft.changed.get(path) or FileChange.none(path, snapshot.read(path) or b"")
    except MemlintError:
        raise CannotExtend("cannot be read") from None
    if (decoded := decode(change.data)) is None:
        raise CannotExtend("is not text")
    return change.edited(decoded.encoding, _insertions(decoded.text, target))


def _insertions(text: str, target: Target) -> list[Insertion]:
    if target.snippet == SCRIPT_LINE:
        return into_script(text, target.snippet)
    if target.path == WORKFLOW and text.strip():
        raise CannotExtend("holds another workflow")
    if target.path.endswith(".toml"):
        raise CannotExtend("is TOML")
    return into_data(text, target.snippet, is_json=target.path.endswith((".json", ".jsonc")))
