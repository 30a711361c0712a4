"""`--propose`: the patch, and what to say about it."""

import os
from argparse import Namespace
from collections.abc import Callable

from memlint import paths, wording
from memlint.cli.arguments import Operation
from memlint.cli.interactive import Interview
from memlint.cli.streams import deliver, say
from memlint.engine.analysis import Analysis
from memlint.engine.reporting import no_tree_notice
from memlint.errors import MemlintError
from memlint.propose.choice import ById, Chooser
from memlint.propose.converge import Convergence
from memlint.propose.operations import Operations
from memlint.propose.plan import Leftover, Plan
from memlint.propose.review import Review
from memlint.source.git import marked_root
from memlint.source.native import from_native, on_disk, relative_to
from memlint.source.spelling import true_path
from memlint.wording import counted, listing, shell_word

_MOST_NAMED = 10
_INIT = Operation("--init", ())


def prepare_proposal(analyses: list[Analysis], options: Namespace) -> Callable[[], None]:
    """Makes the patch, and returns what writes it."""
    if len(analyses) > 1:
        raise MemlintError("--propose writes one patch for one root; run it once for each of these PATHs")
    analysis = analyses[0]
    try:
        plan, remarks = _plan(analysis, options), list[str]()
        if _INIT in options.operations:
            from memlint.init.planning import with_set_up

            plan, remarks = with_set_up(plan, analysis)
    except MemlintError as error:
        raise MemlintError(analysis.masker.text(str(error))) from None
    review = Review(plan, analysis)
    command = _apply_command(analysis, options.output)
    analysis.project.request.on_progress("writing the patch")
    summary = (*_summary(analysis, plan, review, command), *_one_command(plan.leftovers), *remarks)
    patch = review.patch(command)

    def write() -> None:
        deliver(patch, options.output)
        if not options.quiet:
            for line in summary:
                say(analysis.masker.text(line))

    return write


def _plan(analysis: Analysis, options: Namespace) -> Plan:
    if not options.operations:
        return Convergence(analysis, _chooser(analysis, options)).plan(options.unsafe_fixes)
    operations, steps = Operations(analysis), _steps(options.operations)
    by_flag: dict[str, Callable[..., None]] = {
        "--rename": operations.rename,
        "--merge": operations.merge,
        "--relink": operations.relink,
        "--archive": operations.archive,
        "--confirm": operations.confirm,
    }
    for number, (flag, words, unlinks, repoint) in enumerate(steps, 1):
        try:
            if flag == "--delete":
                operations.delete(words[0], unlinks, repoint)
            elif flag != _INIT.flag:
                by_flag[flag](*words)
        except MemlintError as error:
            typed = flag if flag == "--confirm" else " ".join([flag, *words])
            step = f"step {number}, `{typed}`: " if len(steps) > 1 else ""
            raise MemlintError(f"{step}{error}") from None
    return operations.plan()


def _steps(given: list[Operation]) -> list[Operation]:
    """A run of confirmations is one step."""
    steps: list[Operation] = []
    for each in given:
        is_joined = steps and steps[-1].flag == each.flag == "--confirm"
        steps.append(each._replace(words=steps.pop().words + each.words) if is_joined else each)
    return steps


def _chooser(analysis: Analysis, options: Namespace) -> Chooser:
    if options.interactive:
        return Interview(analysis)
    if options.only or options.skip:
        return ById("--only" if options.only else "--skip", options.only or options.skip)
    return Chooser()


def _one_command(leftovers: list[Leftover]) -> list[str]:
    """The operations that findings name, as one command. A note takes in others before it is merged itself."""
    pending = {step[1]: step for each in leftovers if (step := each.found.problem.operation)}
    ordered: list[tuple[str, ...]] = []
    while ready := pending.keys() - {step[-1] for step in pending.values()}:
        ordered += [pending.pop(note) for note in list(pending) if note in ready]
    words = " ".join(f"{flag} {' '.join(map(shell_word, rest))}" for flag, *rest in ordered)
    return [f"to merge all {len(ordered):,} duplicates: memlint --propose {words}"] if len(ordered) > 1 else []


def _apply_command(analysis: Analysis, output: str | None) -> str:
    """Run from a subfolder, `git apply` silently skips the files outside it, so the command names the root."""
    root, cwd = analysis.project.workspace.root, true_path(analysis.project.request.cwd)
    file = output if output and output != "-" else "fix.patch"
    top = marked_root(root) or root
    flags = " --index" * (analysis.project.request.source == "staged")
    if top != root:
        flags += f" --directory={shell_word(os.path.relpath(root, top).replace(os.sep, '/'))}"
    if top == cwd:
        return f"git apply{flags} {shell_word(file)}"
    folder = top if analysis.project.workspace.is_outside else relative_to(top, cwd)
    command = f"git -C {shell_word(folder)} apply{flags}"
    if wording.ON_WINDOWS:  # PowerShell has no `<`
        return f"{command} {shell_word(os.path.join(cwd, file).replace(os.sep, '/'))}"
    return f"{command} < {shell_word(file)}"


def _sparse_advice(analysis: Analysis, review: Review) -> list[str]:
    """A file that was read from git is not there to patch. `git apply --index` checks it out by itself."""
    project = analysis.project
    if (git := project.workspace.git) is None or project.request.source == "staged":
        return []
    patched = (each.old_path for each in review.sections if each.old_path)
    absent = [path for path in patched if not os.path.lexists(on_disk(git.root, path))]
    if not absent:
        return []
    cwd = true_path(project.request.cwd)
    at_root = "" if cwd == git.root else f" -C {shell_word(relative_to(git.root, cwd))}"
    places = dict.fromkeys(shell_word(paths.folder_of(path) or path) for path in absent)
    return [
        f"git will refuse it while the sparse checkout lacks {listing(absent)}. "
        f"First: git{at_root} sparse-checkout add {' '.join(places)}"
    ]


def _staging_advice(analysis: Analysis, plan: Plan, review: Review) -> list[str]:
    """No one `git apply` always does: `--index` refuses unstaged changes, and `-N` empties the index in older gits."""
    project, snapshot = analysis.project, analysis.project.snapshot
    if (git := project.workspace.git) is None or project.workspace.is_outside:
        return []
    if project.request.source == "staged":
        edited = set(git.text("ls-files", "-z", "--modified").split("\0"))
        unstaged = [each.old_path for each in review.sections if each.old_path and each.old_path in edited]
        advice = f"git will refuse it for the unstaged changes in {listing(unstaged)}. Stage them and propose again."
        return [advice] if unstaged else []
    cwd = true_path(project.request.cwd)
    new = [
        shell_word(from_native(relative_to(on_disk(git.root, each.new_path), cwd)))
        for each in review.sections
        if each.new_path and each.new_path not in snapshot.modes
        if each.old_path not in snapshot.untracked and each.new_path not in plan.draft.snapshot.ignored
    ]
    add = "git add --sparse" if new and git.is_sparse() else "git add"
    if len(new) > _MOST_NAMED:
        return [f"that leaves {len(new):,} new files untracked; `{add}` them before you commit."]
    return [f"that leaves {counted(len(new), 'new file')} untracked, so then: {add} {' '.join(new)}"] if new else []


def _summary(analysis: Analysis, plan: Plan, review: Review, command: str) -> list[str]:
    no_tree = [] if analysis.trees else [no_tree_notice(analysis.project)]
    left = plan.leftovers
    unsafe = sum(each.needs_unsafe for each in left)
    rest = f"{counted(len(left), 'finding')} left for a person"
    if unsafe:
        rest += f"; --unsafe-fixes can fix {unsafe:,}"
    if review.sections:
        return [
            *no_tree,
            f"proposed {review.headline()}. Read the patch, then: {command}",
            *["from this folder, a plain `git apply` may skip files, and not say so."] * command.startswith("git -C"),
            *_sparse_advice(analysis, review),
            *_staging_advice(analysis, plan, review),
            *([f"{rest}."] if left else []),
        ]
    withheld = "".join(f"\n{line.strip()}" for line in review.left([each for each in left if each.reason]))
    return no_tree or [f"nothing to propose; {rest}.{withheld}" if left else "nothing to propose."]
