"""Invented notes and secrets. Secrets are built here, at run time, so that no scanner trips on the repository."""

import hashlib
import random
import string


def _filler(seed):
    """Words that no two notes share, so that fixtures are not duplicates by accident."""
    digest = hashlib.sha256(seed.encode(errors="replace")).digest()
    letters = "".join(string.ascii_lowercase[byte % 26] for byte in digest)
    return " ".join(letters[at : at + 6] for at in range(0, 24, 6))


def note(name, body=None, description=None, keys="type: project"):
    """With one line of `keys`, the body starts on line 7."""
    body = _filler(f"body {name}") + "." if body is None else body
    return f"---\nname: {name}\ndescription: {description or _filler(name)}\n{keys}\n---\n\n{body}\n"


def index_of(*stems):
    """The first entry is on line 3."""
    return "# Index\n\n" + "".join(f"- [{stem}]({stem}.md) — {_filler(stem)}\n" for stem in stems)


def tree(root=".memory", /, **notes):
    """These notes by stem, under an index that lists them."""
    return {f"{root}/MEMORY.md": index_of(*notes), **{f"{root}/{stem}.md": text for stem, text in notes.items()}}


def _random_text(seed, length):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


def github_token(seed="token"):
    return "".join(("gh", "p_", _random_text(seed, 36)))


def password(seed="password"):
    return f"Zk4{_random_text(seed, 10)}9q"
