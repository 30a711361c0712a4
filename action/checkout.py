"""The job's clone, and fetching as little of its history as a merge base needs."""

import base64
import errno
import os
import re
import shutil
import subprocess
from pathlib import Path, PurePosixPath

import trust

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# Commits to add to a shallow clone at each try. One is enough for a pull request's merge commit.
_DEEPENING = (1, 32, 1024)
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
# The most that memlint reads of a file, unless it is configured otherwise.
_LARGE_BYTES = 4_000_000


class Checkout:
    def __init__(self, token: str = "") -> None:
        self._environment = trust.git_environment() | {"GIT_TERMINAL_PROMPT": "0"}
        self._token = token
        # What git said when it last failed to reach the remote.
        self.complaint = ""

    def root(self) -> str:
        return self._ask("rev-parse", "--show-toplevel")

    def is_refused(self) -> bool:
        """Whether git will not use the clone, because another user owns it."""
        return "safe.directory" in self._run(("rev-parse", "--git-dir"), {}).stderr

    def commit(self, ref: str) -> str:
        """Empty when the clone lacks it."""
        return self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def parents(self) -> list[str]:
        """HEAD's parents, which a shallow clone hides from everything but the raw commit."""
        header = self._ask("cat-file", "commit", "HEAD").partition("\n\n")[0]
        return re.findall(r"^parent (\w+)$", header, re.MULTILINE)

    def merge_base(self, ref: str) -> str:
        """Of HEAD and a branch, tag or commit, which may end in `~N` or `^`. Empty when there is none to be had."""
        name = re.split("[~^]", ref)[0]
        tip = self.commit(name) or (name if _COMMIT_ID.fullmatch(name) else self._on_remote(name))
        if not tip:
            return ""
        target = tip + ref.removeprefix(name)
        for options in self._fetch_plan(tip):
            if self._is_settled(target):
                break
            if not self._fetch(tip, options):
                return ""
        return self._ask("merge-base", target, "HEAD")

    def fetch_what_is_read(self, base: str) -> bool:
        """Brings what a partial clone lacks and memlint, which never fetches, will read. `base` may be empty."""
        filters = self._ask("config", "--get-regexp", r"^remote\..*\.partialclonefilter$")
        # The log needs the trees of every commit.
        if "tree:" in filters and not self._fetch_objects(self._missing("--filter=blob:none", "HEAD")):
            return False
        if not filters or not base:
            return True
        return self._fetch_objects(self._missing("--no-walk", base, "HEAD") & self._blobs_to_read(base))

    def _missing(self, *arguments: str) -> set[str]:
        listed = self._ask("rev-list", "--objects", "--no-object-names", "--missing=print", *arguments, "--")
        return {line[1:] for line in listed.split() if line.startswith("?")}

    def _fetch_objects(self, ids: set[str]) -> bool:
        # Without negotiation, or the remote would take it that we have the files of the commits that we have.
        fetch = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--no-write-fetch-head", "--filter=blob:none")
        return not ids or self._remote(*fetch, "--stdin", "origin", data="\n".join(ids) + "\n") is not None

    def _blobs_to_read(self, base: str) -> set[str]:
        """Both sides of each change: any file may be an attachment, a manifest, or one end of a rename."""
        files = self._ask("ls-tree", "-r", "-z", "--name-only", "--full-tree", base).split("\0")
        note_folders = {PurePosixPath(file).parent for file in files if file.lower().endswith(".md")}
        fields = self._ask("diff-tree", "-r", "-z", "--no-renames", base, "HEAD", "--").split("\0")
        root, blobs = self.root(), set()
        for header, path in zip(fields[:-1:2], fields[1::2], strict=True):
            *_, old, new, status = header.split()
            # A size is known only of what is here, so a removed file is always fetched.
            is_large = status == "M" and os.path.isfile(file := Path(root, path)) and file.stat().st_size > _LARGE_BYTES
            if not is_large or path.lower().endswith(".md") or note_folders & set(PurePosixPath(path).parents[:-1]):
                blobs |= {old, new}
        return blobs

    def _is_settled(self, target: str) -> bool:
        """Whether more history could not change the merge base."""
        found = self._ask("merge-base", target, "HEAD")
        if not found:
            return False
        # A line of history that is cut off on one side may lead to a later common commit.
        return found == self.commit(target) or not self._ask("rev-list", "--max-parents=0", f"{target}...HEAD", "--")

    def _fetch_plan(self, tip: str) -> list[list[str]]:
        if self._ask("rev-parse", "--is-shallow-repository") != "true":
            return [] if self.commit(tip) else [[]]
        # --depth also shortens, so it counts from what is here: later steps keep the history that they asked for.
        present = int(self._ask("rev-list", "--count", "HEAD", "--") or 1)
        return [*([f"--depth={present + more}"] for more in _DEEPENING), ["--unshallow"]]

    def _fetch(self, tip: str, options: list[str]) -> bool:
        if options and self._ask("rev-parse", "--is-shallow-repository") != "true":
            return False  # the last try brought all there is
        # memlint never fetches, so a partial clone must get the base's files now.
        fetch = [*_FETCH, "--no-filter", *options, "origin"]
        head = self.commit("HEAD")
        # The remote does not know a commit that the job made itself.
        for ours in dict.fromkeys([head, self.commit(os.environ.get("GITHUB_SHA", head)) or head]):
            if self._remote(*fetch, ours, *([] if tip == head else [tip])) is not None:
                return True
        return False

    def _on_remote(self, name: str) -> str:
        branch = name.removeprefix("refs/remotes/").removeprefix("origin/")
        candidates = [name] if branch.startswith("refs/") else [f"refs/heads/{branch}", f"refs/tags/{name}"]
        listed = self._remote("ls-remote", "origin", *candidates) or ""
        found = {ref: commit for commit, _, ref in (line.partition("\t") for line in listed.split("\n"))}
        return next((found[ref] for ref in candidates if ref in found), "")

    def _remote(self, *arguments: str, data: str = "") -> str | None:
        done = self._run(arguments, self._credentials(), data)
        self.complaint = done.stderr if done.returncode else ""
        return None if done.returncode else done.stdout

    def _credentials(self) -> dict[str, str]:
        """Config for one command, so the token is on no command line and in no file. It goes only to this GitHub."""
        server = os.environ.get("GITHUB_SERVER_URL", "").rstrip("/") + "/"
        url = self._ask("remote", "get-url", "origin")
        if not self._token or server == "/" or not url.startswith(server):
            return {}
        if "authorization:" in self._ask("config", "--get-urlmatch", "http.extraheader", url).lower():
            return {}  # the checkout kept its own, and GitHub refuses two
        basic = base64.b64encode(f"x-access-token:{self._token}".encode()).decode()
        index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        return {
            "GIT_CONFIG_COUNT": str(index + 1),
            f"GIT_CONFIG_KEY_{index}": f"http.{server}.extraheader",
            f"GIT_CONFIG_VALUE_{index}": f"Authorization: Basic {basic}",
        }

    def _ask(self, *arguments: str) -> str:
        """Empty when git has no answer."""
        done = self._run(arguments, {"GIT_NO_LAZY_FETCH": "1"})
        return "" if done.returncode else done.stdout.removesuffix("\n")

    def _run(
        self, arguments: tuple[str, ...], variables: dict[str, str], data: str = ""
    ) -> "subprocess.CompletedProcess[str]":
        command = ["-c", "gc.auto=0", "-c", "maintenance.auto=false", *arguments]
        environment = self._environment | variables
        try:
            done = subprocess.run([_git_program(), *command], env=environment, input=data.encode(), capture_output=True)
        except OSError as error:
            # Without git, actions/checkout downloads an archive, which can still be linted.
            return subprocess.CompletedProcess(command, 1, "", f"git cannot be run: {error.strerror}")
        output, complaint = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        return subprocess.CompletedProcess(command, done.returncode, output, complaint)


def _git_program() -> str:
    """Given a bare name, Windows would prefer a `git.exe` in the checkout, and that would get the token."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if program := shutil.which(os.path.join(folder, "git.exe" if os.name == "nt" else "git")):
            return program
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
