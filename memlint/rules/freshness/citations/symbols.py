"""Symbols: those that code declares, and those that a note names."""

from collections.abc import Iterator

from memlint.graph import Note
from memlint.model import Span
from memlint.patterns import regex

_CODE_FILE = regex(
    r"(?:\.(?:py|pyi|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|swift|dart|cs|fs|c|h|[ch]pp|cc|mm?|rb|php|lua"
    r"|exs?|hs|zig|nix|sh|bash|zsh|psm?1|sql|proto|tf|ya?ml|toml|ini|cfg|gradle|mk)|Dockerfile|Makefile|\.env\.\w+)$"
)
_DECLARATION = regex(
    r"(?:def|class|function|func|fn|fun|struct|enum|trait|interface|type|const|define) +(?:\([^()\n]{0,80}\) *)?(\w+)"
    r"|\n[ \t]*+(?:export +)?([A-Z][A-Z0-9_]++) *+(?::[^=\n]{0,80})?=(?!=)"
    r"|(?:env\.|(?:environ|[gG]etenv|environ\.get|env::var)[(\[][\"'])([A-Z][A-Z0-9_]+)"
    r"|(?:public|private|protected|internal) [\w<>\[\], ]{1,80} (\w+)\("
)
_WORD = regex(r"\w+")
_NAMED = regex(r"`(?:(?P<file>[\w./-]+\.\w+)::(?:\w+::)?|\$)?(?P<name>[A-Za-z_]\w*+)(?:\([^`()\n]{0,80}\))?`")
# A plain word in backticks may be anything.
_COMPOUND = regex(r"[a-z0-9][A-Z]|[^\W_]_[^\W_]")


def is_code(path: str) -> bool:
    return bool(_CODE_FILE.search(path)) and "node_modules/" not in path


def declared_symbols(path: str, text: str) -> set[str]:
    """Each by its name, and as `path::name`."""
    names = {"".join(groups) for groups in _DECLARATION.findall(f"\n{text}")}
    return names | {f"{path}::{name}" for name in names}


def held_symbols(path: str, text: str) -> set[str]:
    return set(_WORD.findall(text)) | declared_symbols(path, text)


def cited_symbols(note: Note) -> Iterator[tuple[Span, str]]:
    for match in _NAMED.finditer(note.document.text):
        file, name, span = match["file"], match["name"], Span(match.start() + 1, match.end("name"))
        is_symbol = file or _COMPOUND.search(name) or match[0].endswith(")`")
        if is_symbol and span.start not in note.document.outline.verbatim_blocks:
            yield span, f"{file.removeprefix('./')}::{name}" if file else name
