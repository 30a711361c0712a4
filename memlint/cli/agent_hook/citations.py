"""What notes say of the repository: the stale lines of one that was read, and what one just written names in vain."""

from collections.abc import Collection, Iterator

from memlint.cli.agent_hook.places import Place
from memlint.cli.agent_hook.remarks import Remark, Topic, remarks_on
from memlint.engine.analysis import Analysis
from memlint.engine.check import RawFinding, check
from memlint.engine.suppress import Suppressor
from memlint.model import Fix
from memlint.project.opening import open_projects
from memlint.project.project import Project
from memlint.project.request import Request
from memlint.rules import RULES
from memlint.rules.freshness.citations.lacking import lacking_names
from memlint.rules.registry import in_focus

CITATION_RULES = ("removed-path", "removed-command", "removed-symbol")


def judge_reads(request: Request, place: Place, files: list[str]) -> Iterator[Remark]:
    request = request._replace(cwd=place.project, paths=files, adopts_folders=place.is_private)
    projects = open_projects(request)
    if all(project.history and project.history.on_disk[0] for project in projects):
        # Only the change itself shows where a file went that git has not been told of.
        projects = open_projects(request._replace(since="HEAD", lists_old_findings=True, follows_untracked_moves=True))
    for project in projects:
        yield from _stale_lines(project)


def _stale_lines(project: Project) -> list[Remark]:
    analysis, named = Analysis(project), project.workspace.named
    notes = {*named, *filter(None, map(project.snapshot.real_path, named))}
    checked = check(analysis.trees, lambda tree, rule: notes & tree.files.keys() if rule.id in CITATION_RULES else ())
    # What a doubt makes info, such as a record of the past, misleads no reader.
    stale = (each for each in checked.found if each.severity != "info" or not each.problem.doubts)
    return remarks_on(analysis, [(_with_successor(each), Topic.STALE) for each in stale])


def _with_successor(found: RawFinding) -> RawFinding:
    problem = found.problem
    if not isinstance(fix := problem.offered_fix(), Fix) or not fix.edits:
        return found
    what = f"{problem.what} It {'is' if fix.safe else 'may be'} `{fix.edits[0].text}` now."
    return found._replace(problem=problem._replace(what=what))


def lacking_in(analysis: Analysis, written: Collection[str]) -> Iterator[RawFinding]:
    """These are no findings, but each is off wherever the rule for its kind of citation is."""
    for tree in analysis.trees:
        suppressor = Suppressor(tree)
        for note in in_focus(tree.live, written):
            for rule_id, problem in lacking_names(tree, note):
                found = RawFinding(RULES[rule_id], tree, problem)
                # Words that follow a secret on its line may be the rest of it.
                before = note.document.lines.around(problem.span.start).start, problem.span.end
                is_private = any(analysis.masker.spans(tree, note).overlapping(*before))
                if analysis.is_asked_for(found) and not suppressor.silences(found.rule, problem) and not is_private:
                    yield found
