"""Which files get which snippet, by what the repository already uses."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.init import snippets
from memlint.init.insertion import CannotExtend, data_of
from memlint.init.origin import Origin
from memlint.parse.encoding import decode
from memlint.source.git import Git
from memlint.source.native import from_native, on_disk
from memlint.source.snapshot import Snapshot

# A comment, a list of hooks to skip and an agent's permission may name memlint, and do not run it.
_RUNS_NOTHING = re.compile(r'(?m)(?:^|[ \t])#.*|^[ \t]*//.*|\b(?i:skip)[:=] *["\'\[]?(?:[\w-]|, ?)+|"Bash\(.*?\)"')
_NAMES_MEMLINT = re.compile(r"(?<![\w.])memlint(?![\w./-])")
# Claude Code's plugin brings the same hooks.
_HAS_AGENT_HOOK = re.compile(r'--agent-hook|"memlint@[^"]*"\s*:\s*true')
_OWN_HOOK = re.compile(r"((?:[^/]+/)?[^/]*hooks)/pre-commit")
_LEFTHOOK_FILES = [
    f"{stem}.{ending}"
    for ending in ("yml", "yaml", "json", "jsonc", "toml")
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
]
_PRE_COMMIT_FILES = [".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml"]
WORKFLOW = ".github/workflows/memlint.yml"
_GITLAB = ".gitlab-ci.yml"
_OTHER_CI = (
    ".circleci/config.yml",
    ".buildkite/pipeline.yml",
    ".drone.yml",
    ".travis.yml",
    ".woodpecker.yml",
    "azure-pipelines.yml",
    "bitbucket-pipelines.yml",
    "Jenkinsfile",
)
# husky 4 and simple-git-hooks write git's hooks anew at each `npm install`.
_NPM_HOOK_FILES = ("package.json", ".huskyrc", ".huskyrc.json", ".simple-git-hooks.json")
_SETS_HOOK = re.compile(r'"(?:hooks|simple-git-hooks)"\s*:\s*\{[^}]*"pre-commit"|\A\s*\{\s*"pre-commit"')


class Target(NamedTuple):
    path: str
    snippet: str
    title: str
    evidence: str
    # What a person must still do.
    steps: tuple[str, ...] = ()


class _Agent(NamedTuple):
    name: str
    # `AGENTS.md` is no sign of any one agent.
    signs: tuple[str, ...]
    # Where it reads hooks. The first is the one to add to.
    files: tuple[str, ...]
    snippet: str
    steps: tuple[str, ...] = ()


_APPROVAL = "in Codex, trust the project and approve the hooks in `/hooks`."
_AGENTS = (
    _Agent("Claude Code", (".claude", "CLAUDE.md"), (".claude/settings.json",), snippets.CLAUDE),
    _Agent("Codex", (".codex",), (".codex/hooks.json", ".codex/config.toml"), snippets.CODEX, (_APPROVAL,)),
    _Agent("Gemini CLI", (".gemini", "GEMINI.md"), (".gemini/settings.json",), snippets.GEMINI),
    _Agent("Cursor", (".cursor", ".cursorrules"), (".cursor/hooks.json",), snippets.CURSOR),
)


class Survey:
    def __init__(self, snapshot: Snapshot, git: Git, origin: Origin | None) -> None:
        self._snapshot, self._git, self._origin = snapshot, git, origin
        how = f'pipx install "{origin.requirement}"' if origin else "install it as you did"
        self._needs_command = f"everyone needs `memlint` on PATH: {how}"

    def targets(self) -> list[Target]:
        """Those that are not set up yet."""
        found = list(self._commit_hook())
        if origin := self._origin:
            found += [self._ci_job(origin, path) for path in self.lacking_ci()]
        for name, signs, files, snippet, steps in _AGENTS:
            if (sign := self._first(*signs)) and not self._says(_HAS_AGENT_HOOK, *files):
                title = f"Check what {name} writes and reads"
                found.append(Target(files[0], snippet, title, f"{sign} is here", (self._needs_command, *steps)))
        return found

    def lacking_ci(self) -> list[str]:
        """The file for the job of each service that is used, and does not run memlint."""
        remotes = self._ask("config", "--get-regexp", r"^remote\..*\.url$")
        uses_github = self._first(".github") or re.search(r"(?i)[ /@.]github\.com[:/]", remotes)
        services = {
            WORKFLOW: uses_github and [WORKFLOW, *self._snapshot.under(".github/workflows")],
            _GITLAB: self._first(_GITLAB) and [*self._pipeline(), *self._snapshot.under(".gitlab")],
        }
        return [
            path
            for path, files in services.items()
            if files and not self._says(_NAMES_MEMLINT, *(file for file in files if file.endswith((".yml", ".yaml"))))
        ]

    def unknown_ci(self) -> list[str]:
        """The pipelines that do not run memlint, of services for which it has no job."""
        return [path for path in _OTHER_CI if self._first(path) and not self._says(_NAMES_MEMLINT, path)]

    def _pipeline(self) -> list[str]:
        """GitLab's file, then those of this repository that it includes."""
        files = [_GITLAB]
        for file in files:
            included = self._keys(file).get("include")
            for each in included if isinstance(included, list) else [included]:
                if isinstance(pattern := each.get("local") if isinstance(each, dict) else each, str):
                    pattern = pattern.removeprefix("./").lstrip("/")
                    files += [path for path in self._snapshot.modes if fnmatchcase(path, pattern) and path not in files]
        return files

    def _commit_hook(self) -> Iterator[Target]:
        title, hooks_path = "Check each commit", self._ask("config", "--type=path", "core.hooksPath")
        # husky points git at `_`, whose scripts run those of the folder above.
        folder = from_native(os.path.relpath(os.path.join(self._git.root, hooks_path), self._git.root))
        folder = folder.removesuffix("/_") if folder in self._snapshot.folders or folder.endswith("/_") else ""

        def scripts(folder: str, evidence: str, *steps: str) -> list[Target]:
            paths = (f"{folder}/{name}" for name in snippets.GIT_HOOKS)
            return [
                Target(path, snippets.SCRIPT_LINE, title, evidence, (self._needs_command, *steps)) for path in paths
            ]

        if path := self._first(*_LEFTHOOK_FILES):
            steps: tuple[str, ...] = (self._needs_command, "run `lefthook install` in each clone.")
            found = [Target(path, snippets.LEFTHOOK, title, "lefthook runs the hooks here", steps)]
        elif folder := folder or self._first(".husky"):
            steps = () if hooks_path else ("run `npx husky` in each clone.",)
            found = scripts(folder, f"the hooks are in {folder}/", *steps)
        elif not self._first(*_PRE_COMMIT_FILES) and (folder := self._committed_hooks()):
            how = f"install the hooks of {folder}/ in each clone as your team does, such as with `core.hooksPath`."
            found = scripts(folder, f"{folder}/pre-commit is here", how)
        else:
            path = self._first(*_PRE_COMMIT_FILES) or _PRE_COMMIT_FILES[0]
            steps = tuple(self._pre_commit_steps(path, hooks_path))
            found = [Target(path, snippets.pre_commit(self._origin), title, "pre-commit or prek runs it", steps)]
        return (each for each in found if not self._says(_NAMES_MEMLINT, each.path))

    def _committed_hooks(self) -> str:
        """The folder of a team's own hooks. A fresh clone has not installed them, and that would oust ours."""
        folders = (match[1] for path in self._snapshot.modes if (match := _OWN_HOOK.fullmatch(path)))
        return min(folders, key=lambda each: (each.count("/"), each), default="")

    def _pre_commit_steps(self, path: str, hooks_path: str) -> Iterator[str]:
        if not self._origin:
            yield self._needs_command
        yield "run `pre-commit install` or `prek install` in each clone, even if it has the hooks already."
        if not (shutil.which("pre-commit") or shutil.which("prek")):
            yield "neither is on PATH here, so first: pipx install pre-commit"
        if hooks_path:
            yield (
                "both refuse while git's `core.hooksPath` is set, as it is here. Unset it, or add "
                f"`{snippets.SCRIPT_LINE.strip()}` to `pre-commit` and `pre-merge-commit` in that folder."
            )
        if rival := next((file for file in _NPM_HOOK_FILES if self._says(_SETS_HOOK, file)), None):
            yield f"`npm install` puts the hook of {rival} in its place, so have that run `memlint --pre-commit` too."
        if "ci" in self._keys(path):
            yield "pre-commit.ci fails on old faults too; to leave them to CI, add `memlint` to `skip` under `ci`."

    def _ci_job(self, origin: Origin, path: str) -> Target:
        steps = [f"CI must be able to read {origin.url}; no credential was written."]
        if path != WORKFLOW or not origin.action:
            steps.append("on the default branch, the CI job fails for older errors too; `memlint` lists them.")
        if path == WORKFLOW:
            snippet = snippets.workflow(origin, self._default_branch())
            return Target(path, snippet, "Check each pull request", "the repository uses GitHub", tuple(steps))
        keys = {key: value for file in reversed(self._pipeline()) for key, value in self._keys(file).items()}
        own: dict[str, object] = {}
        stages, defaults = keys.get("stages"), keys.get("default")
        if isinstance(stages, list) and "test" not in stages:
            own["stage"] = next((each for each in stages if isinstance(each, str) and each != ".pre"), ".pre")
        # It was written for another image.
        if "before_script" in keys or (isinstance(defaults, dict) and "before_script" in defaults):
            own["before_script"] = []
        snippet = snippets.gitlab_job(origin, own)
        return Target(path, snippet, "Check each merge request", "the repository uses GitLab CI", tuple(steps))

    def _default_branch(self) -> str:
        remote = self._ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
        usual = (name for name in ("main", "master") if self._git.commit(name) or self._git.commit(f"origin/{name}"))
        return remote or next(usual, "") or self._ask("branch", "--show-current") or "main"

    def _ask(self, *question: str) -> str:
        return self._git.attempt(*question)[1].decode(errors="replace").strip()

    def _first(self, *paths: str) -> str:
        """The first that exists, even if git ignores it."""
        present = (p for p in paths if self._snapshot.find(p) or os.path.lexists(on_disk(self._git.root, p)))
        return next(present, "")

    def _text(self, path: str) -> str:
        """For a look only, so it may be a file that no patch can change."""
        data = None
        with suppress(MemlintError, OSError):
            data, native = self._snapshot.read(path), on_disk(self._git.root, path)
            if data is None and os.path.isfile(native):
                with open(native, "rb") as file:
                    data = file.read(1 << 20)
        decoded = decode(data or b"")
        return decoded.text if decoded else ""

    def _says(self, pattern: re.Pattern[str], *paths: str) -> bool:
        return any(pattern.search(_RUNS_NOTHING.sub("", self._text(path))) for path in paths)

    def _keys(self, path: str) -> dict[object, object]:
        with suppress(CannotExtend):
            if isinstance(data := data_of(self._text(path)), dict):
                return data
        return {}
