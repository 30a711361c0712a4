"""A summary as JSON."""

from memlint.output.escaping import json_document
from memlint.output.json import VERSION
from memlint.overview.figures import BYTES_PER_TOKEN, Summary


def render(summary: Summary) -> str:
    figures = {key: _plain(value) for key, value in summary._asdict().items()}
    return json_document({"version": VERSION, "bytes_per_token": BYTES_PER_TOKEN, **figures})


def _plain(value: object) -> object:
    if hasattr(value, "_asdict"):
        return {key: _plain(each) for key, each in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
