"""The one way to run git. A failure is an error, never an empty answer."""

import errno
import os
import subprocess
from functools import cached_property

from memlint.errors import MemlintError
from memlint.source.native import to_native

# No fetch from a partial clone's remote, no index refresh, and messages that can be matched.
_QUIET = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    # Git hands these to its hooks, and refuses each beside the one above.
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "LC_ALL": "C",
}
_SETTINGS = ("core.fsmonitor=false", "log.showSignature=false", "log.showRoot=false", "i18n.logOutputEncoding=UTF-8")
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class GitFailure(MemlintError):
    pass


class Git:
    def __init__(self, root: str, inherit_location: bool = True) -> None:
        """A hook's variables describe the repository being committed to, so any other must not inherit them."""
        self.root = root
        # `open_repository` finds these: where git keeps its own files, and the commit that is checked out, if any.
        self.folder = ""
        self.is_shallow = False
        self.head: str | None = None
        self.environment = {**os.environ, **_QUIET}
        for name in _LOCATION_VARIABLES:
            if not inherit_location:
                self.environment.pop(name, None)
            elif name != "GIT_INDEX_FILE" and self.environment.get(name):
                self.environment[name] = os.path.abspath(self.environment[name])

    @cached_property
    def _command(self) -> list[str]:
        return [git_program(), *(word for each in _SETTINGS for word in ("-c", each))]

    def start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        pipe = subprocess.PIPE
        try:
            command = [*self._command, *map(to_native, arguments)]
            return subprocess.Popen(command, cwd=self.root, env=self.environment, stdin=pipe, stdout=pipe, stderr=pipe)
        except OSError as error:
            raise GitFailure(
                f"{self.root} is a git repository, but git cannot be run ({error.strerror}). "
                "Install git, or add it to PATH."
            ) from None

    def attempt(self, *arguments: str, data: bytes = b"") -> tuple[int, bytes, str]:
        with self.start(*arguments) as process:
            output, complaint = process.communicate(data)
        return process.returncode, output, complaint.decode(errors="replace").strip()

    def run(self, *arguments: str, data: bytes = b"") -> bytes:
        status, output, complaint = self.attempt(*arguments, data=data)
        if status:
            raise GitFailure(f"git {arguments[0]} failed in {self.root}: {complaint or f'exit status {status}'}")
        return output

    def text(self, *arguments: str) -> str:
        return decode_paths(self.run(*arguments)).removesuffix("\n")

    def commit(self, ref: str) -> str | None:
        status, output, _ = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return None if status else output.decode().strip()

    def committed(self, path: str) -> bytes | None:
        """A file as HEAD has it."""
        status, data, _ = self.attempt("cat-file", "blob", f"HEAD:{path}")
        return None if status else data

    def hash_name(self) -> str:
        return self.text("rev-parse", "--show-object-format")

    def is_partial_clone(self) -> bool:
        return self.attempt("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")[0] == 0

    def is_sparse(self) -> bool:
        return self.attempt("config", "--type=bool", "core.sparseCheckout")[1].strip() == b"true"

    def _locate(self, *question: str) -> str:
        return os.path.join(self.root, os.fsdecode(self.run("rev-parse", *question)).removesuffix("\n"))

    def own_file(self, name: str) -> str:
        """Where git keeps one of its files, which for a linked worktree is not under `.git`."""
        return os.path.normpath(self._locate("--git-path", name))

    def main_checkout(self) -> str:
        """The working tree that this one is linked to, or else this one."""
        common = os.path.realpath(self._locate("--git-common-dir"))
        return os.path.dirname(common) if os.path.basename(common) == ".git" else self.root

    def merging(self) -> list[str]:
        """The other parents of the commit being made."""
        announced = [name.removeprefix("GITHEAD_") for name in self.environment if name.startswith("GITHEAD_")]
        try:
            with open(os.path.join(self.folder, "MERGE_HEAD")) as file:
                announced += file.read().split()
        except FileNotFoundError:
            pass
        return list(dict.fromkeys(commit for ref in announced if (commit := self.commit(ref))))


def git_program() -> str:
    """Git's full path. Given a bare name, Windows would prefer a `git.exe` in the checkout."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        program = os.path.join(folder, "git.exe" if os.name == "nt" else "git")
        if os.path.isfile(program) and os.access(program, os.X_OK):
            return program
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))


def decode_paths(output: bytes) -> str:
    return output.decode(errors="surrogateescape")


def modes_and_ids(listing: str) -> tuple[dict[str, str], dict[str, str]]:
    """Each file's mode, and its blob id, from the output of `ls-tree -z`."""
    modes, ids = {}, {}
    for entry in listing.split("\0")[:-1]:
        header, _, path = entry.partition("\t")
        modes[path], ids[path] = header[:6], header.rpartition(" ")[2]
    return modes, ids


def marked_root(folder: str) -> str | None:
    """The nearest folder that holds `.git`. This needs no git, so a plain folder can be linted without it."""
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    while not os.path.lexists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder or parent in ceilings:
            return None
        folder = parent
    return folder


def open_repository(folder: str, inherit_location: bool = True) -> Git | None:
    """The repository that holds `folder`, a real path."""
    # The idle hook never comes here, and loads as little as it can.
    from memlint.source.spelling import true_path

    marked = marked_root(folder)
    if marked is None and not (inherit_location and os.environ.get("GIT_DIR")):
        return None
    # With GIT_DIR inherited, git takes whichever folder it runs in for the top.
    git = Git(marked or folder, inherit_location)
    places = ("--show-toplevel", "--is-bare-repository", "--is-shallow-repository", "--absolute-git-dir")
    lacks_head, output, complaint = git.attempt("rev-parse", *places, "--verify", "--quiet", "HEAD^{commit}")
    if not output and (remedy := complaint.partition("git config --global --add safe.directory ")[2]):
        raise GitFailure(
            f"git refuses the repository at {git.root} because another user owns it (dubious ownership). "
            f"Run memlint as that user or, if you trust them, run `git config --global --add safe.directory {remedy}`."
        )
    if not output:
        raise GitFailure(f"git refuses the repository at {git.root}: {complaint}")
    # A path may hold a line end, so a known answer stands between the two.
    top, _, rest = os.fsdecode(output).removesuffix("\n").partition("\nfalse\n")
    is_shallow, _, git.folder = rest.partition("\n")
    git.root, git.is_shallow = true_path(top), is_shallow == "true"
    if not lacks_head:
        git.folder, _, git.head = git.folder.rpartition("\n")
    return git
