"""Where this copy of memlint was installed from, if others can install it from there too."""

import json
import re
from importlib import metadata
from typing import NamedTuple
from urllib.parse import urlsplit

from memlint import detect
from memlint.detect.hit import sensitive_spans

# Nothing that a shell, YAML or a workflow would read as syntax.
_PLAIN_URL = re.compile(r"(?:https?|ssh|git)://(?:git@)?[\w.-]+(?::\d+)?/[\w.~%+/-]+", re.ASCII)
_ON_GITHUB = re.compile(r"\w+://(?:git@)?(?:www\.|ssh\.)?github\.com(?::\d+)?/([^/]+/[^/]+?)(?:\.git)?")


class Origin(NamedTuple):
    url: str
    commit: str

    @property
    def requirement(self) -> str:
        return f"git+{self.url}@{self.commit}"

    @property
    def action(self) -> str | None:
        """What `uses:` takes, which can name no other host."""
        match = _ON_GITHUB.fullmatch(self.url)
        return f"{match[1]}@{self.commit}" if match else None


def installed_origin() -> Origin | None:
    """From the installer's record, without the user, password or query of its URL."""
    try:
        record = json.loads(metadata.distribution("agent-memlint").read_text("direct_url.json") or "")
        parts, system, commit = urlsplit(record["url"]), record["vcs_info"]["vcs"], record["vcs_info"]["commit_id"]
        user = "git@" * (parts.scheme == "ssh" and parts.username == "git")
        port = f":{parts.port}" if parts.port else ""
        url = f"{parts.scheme}://{user}{parts.hostname or ''}{port}{parts.path.rstrip('/')}"
        is_pinned = system == "git" and re.fullmatch("[0-9a-f]{40,64}", commit) and not record.get("subdirectory")
    except (metadata.PackageNotFoundError, ValueError, LookupError, TypeError):
        return None
    is_usable = is_pinned and _PLAIN_URL.fullmatch(url) and not sensitive_spans(detect.scan(url))
    return Origin(url, commit) if is_usable else None
