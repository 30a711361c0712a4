"""Untidy memory trees, drawn from a `random.Random` that Hypothesis can steer."""

import codecs
import posixpath
from urllib.parse import quote

from support import note
from support.platforms import is_holdable

ROOTS = (".memory", ".serena/memories", "app/.claude/memory")
STEMS = (
    *("alpha", "beta_notes", "project_gamma", "v1.2-delta", "ops/deploy", "ops/deep/roll-back", "team/alpha"),
    *("two words", "café", "cafe\u0301-noir", "部署", "заметка", "מחברת"),
    *("🙂", "-dash", "it's", 'say "x"', "a(b)", "50%"),
    *("c#", "a&b", "x[1]", "a|b", "tab\there", "back\\slash", "$(x)", "2026", "true", "ops/ops-index"),
)  # fmt: skip
STEMS = tuple(filter(is_holdable, STEMS))
NEW_NAMES = (
    "fresh",
    "new name",
    "新しい",
    "x(y)",
    "50% off",
    "v2.0",
    "-x",
    "no",
    "ROOT/sub/moved",
    "ROOT/team/beta_notes",
)

LINKS = (
    *("[[{stem}]]", "[[{name}]]", "[[{inner}]]"),
    *("[[{stem}.md]]", "[[{stem}#Details]]", "[[{name}|label]]", "![[{stem}]]"),
    *("[label]({url})", "[label](./{url}#details)", "[label](<{path}>)", '[label]({url} "title")', "[label]({url}:12)"),
    *("[{stem}.md]({url})", "[`code`]({url})", "[label]({path})", "[label](/{absolute})", "[![i](../x.png)]({url})"),
    *("mem:{inner}", "`mem:{inner}`", "[label][{word}]", "[{word}]", "`[[{stem}]]`", "<!-- [x]({url}) -->"),
)  # fmt: skip
BLOCKS = (
    *("{word} {link} here.", "- {link}"),
    *("- {word} {link}\n  - {word}x", "1. {word} {link}\n2. {word}y", "> {word} {link}"),
    *("## {word} {link}", "| {word} | b |\n|---|---|\n| {cell} | c |"),
    *("```\n{word} {link}\n```", "{word}\n{link}, {link}"),
    *("## Details\n\n{word}", "{word} déjà vu", "{word} 日本語 🙂"),
    *("    {word} {link}", "---\n\n{word}", "{word}\n====="),
)  # fmt: skip
FAULTS = (
    *("{word} in /home/" + "dmitri/src", "{word} pass\u200bword", "{word} <!-- memlint: ignore secret -->"),
    *("<!-- memlint: ignore nothing -->\n{word}", "{word} ask dmitri@" + "kestrel-labs.io", "{word} [x](#detail)"),
)  # fmt: skip
KEYS = (
    *("type: project", "type: feedback", "metadata:\n  type: reference", "type: project\nnote: a: b"),
    *("type: user", "tier: short\nexpires: 2026-01-01", 'related: "{link}"'),
)  # fmt: skip
INDEX_FORMS = (
    ("", "- [{word}]({url}) — {word}z"),
    ("", "1. [{stem}.md](./{url}): {word}"),
    ("", "* `{path}` - {word}"),
    ("", "- **{stem}**: {word}"),
    ("", "- {path} ({word})"),
    ("", "- [[{stem}]] — {word}"),
    ("", "- `mem:{inner}` — {word}"),
    ("", "- {word}: [x]({url})"),
    ("", "[{word}]({url})\n"),
    ("", "## [{word}]({url})\n"),
    ("", "- [{word}][{word}]"),
    ("", "|{word}: [x]({url}) (12)"),
    ("| Note | About |\n|---|---|\n", "| [x]({url}) | {word} |"),
    ("| About | Note |\n|---|---|\n", "| {word} | `{stem}` |"),
)
SAVERS = (
    str.encode,
    lambda text: codecs.BOM_UTF8 + text.encode(),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.replace("\n", "\r\n", 3).encode(),
    lambda text: text.rstrip("\n").encode(),
    lambda text: codecs.BOM_UTF8 + text.rstrip("\n").replace("\n", "\r\n").encode(),
    lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    lambda text: text.encode("cp1252" if text.encode("cp1252", "ignore").decode("cp1252") == text else "utf-8"),
)


class GeneratedTree:
    """Every line of prose holds a word of its own, `wNq`, by which it can be followed through a patch."""

    def __init__(self, chance):
        self._chance, self._words = chance, 0
        self.root = chance.choice(ROOTS)
        self.stems = chance.sample(STEMS, chance.randint(2, 6))
        self._names = {
            stem: chance.choice((posixpath.basename(stem), f"name-{at}")) for at, stem in enumerate(self.stems)
        }
        self.texts = {self.path(stem): self._note(stem) for stem in self.stems}
        if chance.random() < 0.9:
            self.texts[self.path("MEMORY")] = self._index()
        if chance.random() < 0.4:
            profile = chance.choice(("throughline", "throughline", "mirror", "serena-indexed"))
            self.texts[".memlint.toml"] = f'[[tree]]\npath = "{self.root}"\nprofile = "{profile}"\n'

    def path(self, stem):
        return f"{self.root}/{stem}.md"

    def saved(self):
        return {path: self._chance.choice(SAVERS)(text) for path, text in self.texts.items()}

    def operation(self):
        one, other = map(self.path, self._chance.sample(self.stems, 2))
        name = self._chance.choice(NEW_NAMES).replace("ROOT", self.root)
        return self._chance.choice(
            (
                ("--rename", one, name if name[0] != "-" else f"{self.root}/{name}"),
                ("--merge", one, other),
                ("--archive", one),
                ("--relink", "gone", one),
                ("--delete", one, "--unlink"),
                ("--delete", one, "--repoint", other),
            )
        )

    def operations(self):
        """Several, of which an earlier one may rule out a later one."""
        folder = [("--rename", f"{self.root}/ops/", "run books")] * any(stem.startswith("ops/") for stem in self.stems)
        return self._chance.sample([*folder, *(self.operation() for _ in range(3))], self._chance.randint(2, 3))

    def _word(self):
        self._words += 1
        return f"w{self._words}q"

    def _spellings(self, source, stem):
        """Of `stem`, or now and then of a near miss or of nothing."""
        inner = self._chance.choice((*[stem] * 6, stem.upper(), stem.replace("_", "-"), f"old/{stem}", "gone"))
        path = posixpath.relpath(f"/{inner}.md", posixpath.dirname(f"/{source}"))
        return {
            "inner": inner,
            "stem": posixpath.basename(inner),
            "name": self._names[stem],
            "path": path,
            "url": quote(path),
            "absolute": quote(self.path(inner)),
            "word": self._word(),
        }

    def _block(self, source, definitions):
        spellings = self._spellings(source, self._chance.choice(self.stems))
        form = self._chance.choice(LINKS)
        link = form.format(**spellings)
        if form.endswith("[{word}]"):
            definitions.append("[{word}]: {url}".format(**spellings))
        block = self._chance.choice(BLOCKS if self._chance.random() < 0.85 else FAULTS)
        return block.format(word=self._word(), link=link, cell=link.replace("|", "\\|"))

    def _note(self, stem):
        definitions = []
        blocks = [self._block(stem, definitions) for _ in range(self._chance.randint(1, 4))]
        body = "\n\n".join([self._word(), *blocks, *definitions])
        if self._chance.random() < 0.25:
            return f"# Title {self._word()}\n\n{body}\n"
        name = self._names[stem] if self._chance.random() < 0.9 else "twin"
        description = self._chance.choice((None, None, "Fix #12 first", "when: always", "see [[x]] | `y`", "é 語"))
        keys = self._chance.choice(KEYS).format(link=f"[[{self._names[self._chance.choice(self.stems)]}]]")
        return note("'" + name.replace("'", "''") + "'", body, description or f"about {self._word()}d", keys)

    def _index(self):
        head, form = self._chance.choice(INDEX_FORMS)
        listed = [stem for stem in self.stems + self.stems[:1] if self._chance.random() < 0.7]
        spellings = [self._spellings("MEMORY", stem) for stem in listed]
        lines = [form.format(**each) for each in spellings]
        if form.endswith("[{word}]"):
            lines += ["", *("[{word}]: {url}".format(**each) for each in spellings)]
        return f"# Index\n\n{head}" + "".join(f"{line}\n" for line in lines)
