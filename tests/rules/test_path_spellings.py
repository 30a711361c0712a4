"""A cited path is read however it is spelt, and its fix is spelt the same way."""

import pytest

from support import note, tree

A = ".memory/a.md"
SCRIPT = "".join(f"echo step {number}\n" for number in range(30))


def citing(text):
    return tree(a=note("a", text)) | {"tools/keep": "k\n"}


@pytest.mark.parametrize(
    ("text", "old", "new", "fixed"),
    [
        (r"Run `tools\pack.sh`.", "tools/pack.sh", "bin/x/pack.sh", r"Run `bin\x\pack.sh`."),
        (r"Run tools\\pack.sh.", "tools/pack.sh", "bin/pack.sh", r"Run bin\\pack.sh."),
        (r"Run `.\pack.sh`.", "pack.sh", "bin/pack.sh", r"Run `.\bin\pack.sh`."),
        ("Run `van kit/pack it.sh`.", "van kit/pack it.sh", "bin/pack it.sh", "Run `bin/pack it.sh`."),
        (r'Run `sh "van kit\pack.sh" -v`.', "van kit/pack.sh", "new kit/pack.sh", r'Run `sh "new kit\pack.sh" -v`.'),
        (r"Run `tools/pack\ it.sh`.", "tools/pack it.sh", "bin/pack it.sh", r"Run `bin/pack\ it.sh`."),
        (
            "先にtools/keepとtools/pack.shを使う。",
            "tools/pack.sh",
            "bin/pack.sh",
            "先にtools/keepとbin/pack.shを使う。",
        ),
        ("手順は道具/梱包.shにある。", "道具/梱包.sh", "bin/梱包.sh", "手順はbin/梱包.shにある。"),
        ("tools/pack.sh를 실행한다.", "tools/pack.sh", "bin/pack.sh", "bin/pack.sh를 실행한다."),
    ],
)
def test_a_renamed_file(repo, text, old, new, fixed):
    repo.commit(citing(text) | {old: SCRIPT}).stage({old: None, new: SCRIPT})
    assert repo.findings("--staged", "--since", "HEAD") == [f"removed-path {A}:7"]
    repo.commit({}).fix()
    assert repo.read(A) == note("a", fixed)


@pytest.mark.parametrize(
    "text", [r"`C:\tools\pack.sh`", r"`vendor\tools\pack.sh`", "`van tools/pack.sh`", "旧tools/pack.shを使う"]
)
def test_the_end_of_another_path_is_no_citation(repo, text):
    others = {"van tools/pack.sh": "a\n", "旧tools/pack.sh": "b\n"}
    repo.commit(citing(text) | others | {"tools/pack.sh": SCRIPT}).commit({"tools/pack.sh": None})
    assert repo.findings(info=True) == []


@pytest.mark.parametrize(
    ("text", "stem"), [(r"Read `.claude\memory\{}.md`.", "b"), ("Read `.claude/memory/{}.md`.", "b c")]
)
def test_an_instruction_file_follows_a_rename(repo, text, stem):
    repo.commit({f".claude/memory/{stem}.md": "Weekly.\n", "CLAUDE.md": text.format(stem)})
    repo.fix(operation=("--rename", f".claude/memory/{stem}.md", ".claude/memory/d.md"))
    assert repo.read("CLAUDE.md") == text.format("d")
