"""memlint as a process: its streams, signals, terminal and memory."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from support import github_token, index_of, note, tree
from support.platforms import needs_linux, needs_posix

MEMLINT = [sys.executable, "-m", "memlint"]
MEMORY_CAP = 600 << 20
needs_cap = needs_linux("a cap on address space")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def faulty(repo):
    return repo.commit(tree(a=note("a", "漢字 [[gone]]")))


def run(repo, *arguments, env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*MEMLINT, *arguments], cwd=repo.root, env=os.environ | (env or {}), timeout=300, **options)


@needs_posix("preexec_fn")
def test_closed_streams(faulty):
    assert run(faulty, "--staged", preexec_fn=lambda: os.closerange(0, 3)).returncode == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_exits_2(faulty):
    with open("/dev/full", "wb") as full:
        for done in (run(faulty, stdout=full), run(faulty, "--output=/dev/full")):
            assert (done.returncode, b"No space left" in done.stderr) == (2, True)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "shift_jis"])
@needs_posix("a pseudo-terminal")
def test_a_terminal_that_is_not_utf8(faulty, encoding):
    terminal, device = os.openpty()
    done = run(faulty, stdout=device, env={"PYTHONIOENCODING": encoding, "NO_COLOR": "1"})
    assert done.returncode == 1
    assert "漢字 [[gone]]".encode(encoding, "replace") in read_terminal(terminal, until=b"[[gone]]\r\n")
    os.close(device)
    os.close(terminal)


@pytest.mark.parametrize("arguments", [[], ["--staged"], ["café/.memory/漢.md", "--extend-select=stale-note"]])
@needs_posix("a locale for file names")
def test_a_locale_that_is_not_utf8(repo, arguments):
    repo.commit(tree("café/.memory", 漢=note("a", "[[gone]]")))
    done = run(repo, "--format=json", "--today=2026-06-15", *arguments, env=ASCII_LOCALE)
    found = [(each["rule"], each["path"]) for each in json.loads(done.stdout)["findings"]]
    assert found == [("dangling-wikilink", "café/.memory/漢.md")]


def start_held(repo, *arguments, **options):
    """A run that waits for its config, and the pipe to write that to."""
    fifo = repo.root.parent / "held.toml"
    os.mkfifo(fifo)
    return subprocess.Popen([*MEMLINT, "--config", fifo, *arguments], cwd=repo.root, **options), open(fifo, "wb")


@needs_posix("a FIFO")
def test_ctrl_c(faulty):
    def heed_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process, config = start_held(faulty, stderr=subprocess.PIPE, preexec_fn=heed_interrupts)
    with process, config:
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"")


def read_terminal(terminal, until=None):
    shown = b""
    with suppress(OSError):  # Linux ends a pty's output with EIO
        while not (until and until in shown) and (more := os.read(terminal, 4096)):
            shown += more
    return shown


@needs_posix("a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal_and_clears_it(faulty):
    terminal, device = os.openpty()
    process, config = start_held(faulty, stdout=device, stderr=device, env=os.environ | {"TERM": "xterm"})
    os.close(device)
    with process:
        with config:
            assert read_terminal(terminal, until=b"s)").startswith(b"\r\x1b[Kmemlint: ")
        report = read_terminal(terminal).rpartition(b"\r\x1b[K")[2]
    os.close(terminal)
    assert report.startswith(b"\x1b[1m.memory/a.md:7:4")


@needs_posix("a pseudo-terminal")
def test_no_color_is_honoured_on_a_terminal(faulty):
    terminal, device = os.openpty()
    run(faulty, stdout=device, env={"TERM": "xterm", "NO_COLOR": "1"})
    assert read_terminal(terminal, until=b"\n").startswith(b".memory/a.md:7:4: error")
    os.close(device)
    os.close(terminal)


class Panic(BaseException):
    pass


@pytest.mark.parametrize(
    ("kind", "says"),
    [(KeyError, "internal fault"), (Panic, "internal fault"), (MemoryError, "out of memory"), (ImportError, "Install")],
)
def test_an_internal_fault_exits_2_without_quoting_anything(faulty, monkeypatch, kind, says):
    def fail(*arguments, **options):
        raise kind("text from a note")

    monkeypatch.setattr("memlint.cli.reports.report_of", fail)
    done = faulty.run()
    assert (done.status, says in done.error, "text from a note" in done.error) == (2, True, False)


def run_capped(repo, *arguments):
    import resource

    return run(repo, *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)))


def write_sparse(path, size):
    with open(path, "wb") as file:
        file.write(b"Text.\n" * 2000)
        file.truncate(size)


@pytest.mark.parametrize("name", ["a.md", "log.txt"])
@needs_cap
def test_a_file_larger_than_memory_is_a_finding_and_the_rest_is_linted(repo, name):
    repo.write(tree(a=note("a"), b=note("b", "[[gone]]")))
    write_sparse(repo.root / ".memory" / name, 4 * MEMORY_CAP)
    done = run_capped(repo)
    assert done.returncode == 1
    assert all(text in done.stdout for text in (b"[unreadable-note]", b"max-file-bytes", b"[dangling-wikilink]"))


@needs_cap
def test_a_staged_file_past_the_limit_does_not_pass_in_silence(repo):
    repo.stage(tree(a=note("a", "word " * 1_000_000 + github_token()), b=note("b", "[[gone]]")))
    done = run_capped(repo, "--staged")
    assert (done.returncode, b"[unreadable-note]" in done.stdout, b"[dangling-wikilink]" in done.stdout) == (
        1,
        True,
        True,
    )


@needs_cap
def test_a_tree_larger_than_memory_is_refused(repo):
    repo.write({".memory/MEMORY.md": index_of()})
    for number in range(200):
        write_sparse(repo.root / f".memory/{number}.md", 3_900_000)
    done = run_capped(repo)
    assert (done.returncode, b"max-total-bytes" in done.stderr) == (2, True)


@needs_cap
def test_too_many_files_are_refused(repo):
    blob = repo.git("hash-object", "-w", "--stdin", data=b"Text.\n").stdout.decode().strip()
    repo.git(
        "update-index", "--index-info", data="".join(f"100644 {blob}\t.memory/{n}.md\n" for n in range(50_001)).encode()
    )
    done = run_capped(repo, "--staged")
    assert (done.returncode, b"max-files" in done.stderr) == (2, True)


@needs_cap
def test_folders_nested_too_deep_are_refused(repo):
    done = run_capped(repo.write({f"../plain/{'d/' * 120}a.md": "Text.\n"}), "../plain")
    assert (done.returncode, b"nest more than 100 deep" in done.stderr) == (2, True)


@needs_cap
def test_a_config_without_end_is_refused(faulty):
    done = run_capped(faulty, "--config=/dev/zero")
    assert (done.returncode, b"too large" in done.stderr) == (2, True)
