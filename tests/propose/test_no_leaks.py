"""A secret appears in nothing that memlint writes, wherever it stands. MEMLINT_EXAMPLES=2000 makes a longer run."""

import os
import tempfile

import pytest
from fuzz.patch_reader import binary_blocks
from hypothesis import given, settings, strategies as st

from support import Repo, github_token, index_of, note, password, tree
from support.generated import SAVERS

# `@` is the secret, with its keyword if it needs one.
IN_BODY = (
    *("@", "[[@]]", "[[gone|@]]", "[[other#@]]", "[x](<@.md>)", "[@](gone.md)", "[@](other.md)", "[x](other.md '@')"),
    *("[[Other]] @", "@ [[Other]]", "@\n[[Other]]", "# @", "## @\n\n[x](#nowhere)", "`@`", "```\n@\n```", "<!-- @ -->"),
    *("mem:@", "[x]: <@.md>"),
    *("[@][r]\n\n[r]: other.md", "<!-- memlint: ignore @ -->", "yesterday @ in /home/" + "dmitri/x"),
    "@ <!-- memlint: ignore secret, password -->\n[[Other]]",
    "<!-- memlint: ignore-file secret, password -->\n@ [[Other]]",
    *("x" * 95 + " @ [[Other]]", "[[Other]] " + "y " * 45 + "@", "[[" + "z " * 180 + "@]]", "| @ | [[Other]] |\n|-|-|"),
)  # fmt: skip
IN_KEYS = (
    "note: @",
    "@: x\n@: y",
    "tier: @",
    "expires: '@'",
    "type: '@'",
    "related: '[[@]]'",
    "x: [@",
    "type: user\nx: @",
)
IN_DESCRIPTION = ("@", "'@'", "a: b @", "a #1 @", "'" + "word " * 56 + "@'")
IN_INDEX = (
    "- [@](other.md)",
    "- [x](gone.md) — @",
    "- [x](leaky.md) — @",
    "## @",
    "- `@.md`",
    "- [x](<@.md>) (harness only)",
)
OPERATIONS = (
    *(("--rename", "other", "fresh"), ("--rename", "leaky", "fresh"), ("--archive", "other"), ("--archive", "leaky")),
    *(("--merge", "leaky", "other"), ("--merge", "other", "leaky"), ("--delete", "leaky", "--unlink")),
    *(("--delete", "other"), ("--delete", "other", "--unlink"), ("--delete", "other", "--repoint", "leaky")),
    ("--delete", "ghp"),
)  # fmt: skip
FORMATS = ("json", "sarif", "github", "gitlab", "markdown")


def planted(chance):
    """A tree, and the part of its secret that nobody could guess."""
    is_token = chance.random() < 0.6
    value = (github_token if is_token else password)(str(chance.random()))
    secret = value if is_token else f"password={value} "
    parts = {"name": "leaky", "body": "See [[other]].", "description": None, "keys": "type: project"}
    index, files = index_of("other", *chance.choice(((), ("leaky",)))), {}
    for place in chance.sample(("body", "body", "keys", "description", "index", "file", "attachment"), 2):
        if place == "index":
            index += chance.choice(IN_INDEX).replace("@", secret) + "\n"
        elif place == "file" and is_token:
            name = chance.choice((f"{value}.md", f"{value}/inner.md", f"key {value}.md"))
            files[name] = note("named", "[[other]] [[Other]]")
        elif place in ("file", "attachment"):
            # The value again, with nothing to show what it is.
            files |= {"env.txt": f"{secret}\n", "bare.md": note("bare", f"[[other]] [[Other]] {value} [[{value}]]")}
        else:
            forms = {"body": IN_BODY, "keys": IN_KEYS, "description": IN_DESCRIPTION}[place]
            parts[place] = chance.choice(forms).replace("@", secret)
    files |= {"MEMORY.md": index, "leaky.md": note(**parts), "other.md": note("other", "Back to [x](leaky.md).")}
    root = chance.choice((".memory", ".serena/memories"))
    return {f"{root}/{name}": chance.choice(SAVERS)(text) for name, text in files.items()}, value[4:]


def leaks(value, done):
    payloads = b"".join(payload for _, payload in binary_blocks(done.output))
    written = (done.output + done.error.encode() + payloads).replace(b"\0", b"").lower()
    # UTF-8 that was read as UTF-16 looks like noise, and encodes back to itself.
    said = done.output.decode(errors="replace") + done.error
    written += b"".join(said.encode(codec) for codec in ("utf-16-le", "utf-16-be")).lower()
    return [piece for at in range(len(value) - 7) if (piece := value[at : at + 8].lower()).encode() in written]


@settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 20)))
@given(st.randoms(use_true_random=True))
def test_no_output_repeats_a_secret(chance):
    files, value = planted(chance)
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        repo.git("config", "core.autocrlf", chance.choice(("true", "input", "false")))
        repo.stage(files)
        flags = chance.choice(((), ("--staged",), ("--ignore", "privacy"), ("--extend-select", "conventions")))
        reports = [word for name in FORMATS for word in ("--report", f"{name}=.git/{name}")]
        text = repo.run(*flags, "--verbose", *reports)
        assert text.status < 2 and not leaks(value, text)
        for name in FORMATS:
            assert not leaks(value, text._replace(output=(repo.root / ".git" / name).read_bytes())), name
        assert not leaks(value, repo.run(*flags, "--graph"))
        for extra in ((), ("--unsafe-fixes",), *chance.sample(OPERATIONS, 3)):
            done = repo.run(*flags, "--propose", *extra)
            assert "internal fault" not in done.error and not leaks(value, done), extra
            if done.output:
                repo.git("apply", "--check", *["--index"] * ("--staged" in flags), data=done.output)


@settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 20)))
@given(st.randoms(use_true_random=True))
def test_no_output_repeats_what_follows_a_match(chance):
    tail = github_token(str(chance.random()))[4:24]
    secret = github_token(str(chance.random())) + chance.choice((",", '"', "/", ":", " ", ";x=")) + tail
    text = note("leaky", chance.choice(IN_BODY).replace("@", secret), keys=chance.choice(IN_KEYS).replace("@", secret))
    index = index_of("other", "leaky") + chance.choice(IN_INDEX).replace("@", secret) + "\n"
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder)
        repo.stage({".memory/MEMORY.md": index, ".memory/leaky.md": text, ".memory/other.md": note("other")})
        formats = (("--format", name) for name in FORMATS)
        for flags in (("--verbose",), ("--graph",), ("--propose",), ("--propose", "--unsafe-fixes"), *formats):
            done = repo.run(*flags)
            assert done.status < 2 and not leaks(tail, done), flags


def everything_said(repo, *flags):
    formats = (("--format", name) for name in FORMATS)
    patches = (("--propose", *extra) for extra in ((), ("--unsafe-fixes",), OPERATIONS[1], OPERATIONS[4]))
    others = (("--verbose",), ("--graph",), ("--summary",), ("--summary", "--format", "json"))
    return {extra: repo.run(*flags, *extra) for extra in (*others, *formats, *patches)}


@pytest.mark.parametrize("flags", [(), ("--since", "HEAD~1")])
@pytest.mark.parametrize("kind", ["token", "password", "term"])
def test_no_output_repeats_a_secret_in_a_path_outside_the_trees(tmp_path, kind, flags):
    value = {"token": github_token(), "password": password(), "term": "quillfeather"}[kind]
    folder = f"password={value}" if kind == "password" else value
    (tmp_path / "terms").write_text("quillfeather\n")
    code = "".join(f"step_{number}()\n" for number in range(30))
    files = tree(leaky=note("leaky", "See `src/pay.py`."), other=note("other", keys="tier: short\nexpires: 2020-01-01"))
    files |= {".memlint.toml": 'denied-terms-file = "../terms"\n', "src/pay.py": code}
    repo = Repo(tmp_path / "repo").commit(files)
    links = "[a](/.memory/gone.md) [b](/.memory/Leaky.md)"
    outside = {f"docs/{folder}/README.md": links, f"app/{folder}/CLAUDE.md": "[c](/.memory/other.md)"}
    repo.commit({"src/pay.py": None, f"lib/{folder}/pay.py": code} | outside)
    said = everything_said(repo, *flags)
    assert all(part in said["--verbose",].text for part in ("docs/", "********", "removed-path"))
    assert [extra for extra, done in said.items() if leaks(value, done) or "internal fault" in done.error] == []


def test_an_error_repeats_no_denied_term(tmp_path):
    (tmp_path / "terms").write_text("quillfeather\n")
    config = 'denied-terms-file = "../terms"\nlimits.max-files = 1\n'
    done = Repo(tmp_path / "repo").stage(tree("quillfeather/.memory", a=note("a")) | {".memlint.toml": config}).run()
    assert done.status == 2 and "********/.memory holds" in done.error


@settings(max_examples=int(os.environ.get("MEMLINT_EXAMPLES", 8)))
@given(st.randoms(use_true_random=True))
def test_a_secret_appended_in_another_encoding_is_found_and_never_repeated(chance):
    value = chance.choice((github_token, password))(str(chance.random()))
    text = "\ufeff" * chance.randint(0, 1) + note("leaky", "語 🙂 [[Other]]")[: chance.choice((-1, None))]
    tail = " " * chance.randint(0, 3) + f"password={value}" + chance.choice(("", "\n", "\r\n"))
    saved = text.encode(chance.choice(("utf-16-le", "utf-16-be", "utf-32-le")))
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(folder).commit(tree(leaky=saved, other=note("other")))
        repo.stage({".memory/leaky.md": saved + tail.encode()})
        assert {"secret", "password"} & repo.errors_by_rule("--since", "HEAD").keys()
        assert [extra for extra, done in everything_said(repo).items() if leaks(value[4:], done)] == []
        repo.fix(operation=("--unsafe-fixes",))
        is_gone = value[4:12].encode() not in (repo.root / ".memory/leaky.md").read_bytes()
        assert is_gone or "unreadable-note" in repo.errors_by_rule()


@pytest.mark.parametrize("other_passwords", [0, 250])
def test_a_password_is_named_and_redacted_wherever_it_stands(repo, other_passwords):
    value = password()
    many = "\n".join(f"password: {password(str(number))}" for number in range(other_passwords))
    bare = note("c", f"Tried {value}, then `tool -x{value}`. Not {value}7.", f"{value} worked")
    repo.stage(tree(a=note("a", many or None), b=note("b", f"password: {value}"), c=bare))
    (found,) = [each for each in repo.report()["findings"] if each["path"] == ".memory/b.md"]
    assert [(each["path"], each["line"]) for each in found["related"]] == [(".memory/c.md", n) for n in (3, 7, 7)]
    assert "`.memory/c.md:3`" in found["message"]
    repo.fix(operation=("--unsafe-fixes",))
    redacted = note("c", f"Tried [REDACTED], then `tool -x[REDACTED]`. Not {value}7.", "REDACTED worked")
    assert repo.read(".memory/c.md") == redacted


def test_an_ordinary_word_is_redacted_only_as_a_password(repo):
    files = tree(a=note("a", "DB_PASSWORD=" + "marmalade"), b=note("b", "Buy marmalade."))
    assert [each["related"] for each in repo.stage(files).report()["findings"]] == [[]]
    repo.fix(operation=("--unsafe-fixes",))
    assert repo.read(".memory/b.md") == files[".memory/b.md"]


@pytest.mark.parametrize("flags", [(), ("--select", "links"), ("--since", "HEAD"), ("--rename", "b", "c")])
def test_a_patch_opens_with_the_secrets_that_it_leaves(repo, flags):
    repo.commit(tree(a=note("a", f"password: {password()}"), b=note("b"))).stage({".memory/b.md": note("b", "[[A]]")})
    assert (
        repo.run("--propose", *flags).text.splitlines()[1]
        == "# 1 secret remains after this patch, at `.memory/a.md:7`."
    )
    assert "remain" not in repo.run("--propose", "--unsafe-fixes").text


def test_a_patch_that_redacts_a_password_names_its_copies_outside_the_tree(repo):
    value = password()
    copies = {"CLAUDE.md": f"@.memory/a.md\n\nType {value}\n", ".serena/memories/s.md": f"# S\n\nTry {value} first.\n"}
    repo.commit(tree(a=note("a", f"password: {value}")) | copies)
    patch = repo.fix(operation=["--unsafe-fixes"]).decode()
    assert "# 2 secrets remain after this patch, at `.serena/memories/s.md:3` and `CLAUDE.md:3`.\n" in patch
    assert value not in patch


@pytest.mark.parametrize("setting", ['"args": ["--token", "@"]', '"env": {"KILN": "@"}', '"helper": "kiln -t @"'])
@pytest.mark.parametrize("gap", ["", "\n  "])
def test_setting_up_repeats_no_key_of_a_settings_file(repo, setting, gap):
    key, path = github_token()[4:], ".claude/settings.json"
    repo.commit({path: "{" + gap + setting.replace("@", key) + gap + "}\n"})
    assert key[:8].encode() not in repo.fix(operation=["--init"])
    assert key in repo.read(path)
    assert "--agent-hook" in repo.read(path)


def test_a_pinned_commit_leaves_the_set_up_readable(repo):
    pin = repo.commit({}).git("rev-parse", "HEAD").stdout.decode().strip()
    repo.commit({".pre-commit-config.yaml": f"repos:\n- repo: ../a\n  rev: {pin}\n  hooks: [{{id: a}}]\n"})
    assert f"\n   rev: {pin}\n".encode() in repo.fix(operation=["--init"])


@pytest.fixture
def denying(tmp_path):
    (tmp_path / "denied.txt").write_text("bluefalcon\n")
    return Repo(tmp_path / "repo").commit({".memlint.toml": 'denied-terms-file = "../denied.txt"\n'})


def test_no_patch_names_a_file_by_a_denied_term(denying):
    denying.commit(tree(bluefalcon=note("a")) | {"bluefalcon/pre-commit": "#!/bin/sh\ntrue\n"})
    denying.git("config", "core.hooksPath", "bluefalcon")
    confirmed, set_up = denying.run("--propose", "--confirm", "a"), denying.run("--propose", "--init")
    assert "would have to repeat a secret" in confirmed.error
    assert "/pre-commit alone" in set_up.error
    assert "bluefalcon" not in confirmed.text + confirmed.error + set_up.text + set_up.error


def test_setting_up_before_there_is_a_tree_repeats_no_denied_term(denying):
    denying.commit({".pre-commit-config.yaml": "repos:\n- repo: ../bluefalcon\n  rev: v1\n  hooks: [{id: a}]\n"})
    assert b"bluefalcon" not in denying.fix(operation=["--init"])
    assert "id: memlint" in denying.read(".pre-commit-config.yaml")


@pytest.mark.parametrize("flags", [(), ("--format", "markdown")])
def test_a_branch_is_not_named_by_a_denied_term(denying, flags):
    denying.git("branch", "bluefalcon")
    done = denying.stage(tree(a=note("a", "[[gone]]"))).run("--since", "bluefalcon", *flags)
    assert "********" in done.text
    assert "bluefalcon" not in done.text


def test_a_value_that_only_the_base_shows_is_masked_and_moves_no_fingerprint(tmp_path):
    value, repo = password("earlier"), Repo(tmp_path)
    repo.commit({".memory/MEMORY.md": index_of("a", "other"), ".memory/other.md": note("other")})
    repo.commit({".memory/a.md": note("a", f"password={value}")})
    repo.stage({".memory/a.md": note("a", f"[[Other]] {value}\n\n[[{value}]]")})
    for flags in (("--verbose",), ("--propose",), *(("--format", name) for name in FORMATS)):
        done = repo.run("--since", "HEAD", *flags)
        assert done.output and not leaks(value, done), flags
    with_base, without = (repo.report(*flags)["findings"] for flags in (("--since", "HEAD"), ()))
    assert with_base and {each["fingerprint"] for each in with_base} <= {each["fingerprint"] for each in without}
