import pytest

from support import Repo


class AuditedRepo(Repo):
    def change(self, files, subject="Change", day="2026-06-02"):
        dates = {f"GIT_{role}_DATE": f"{day}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
        self.stage(files).git("commit", "--quiet", "--allow-empty", "-m", subject, env=dates)
        return self

    def leads(self, *arguments, note="a", kind=None):
        """Each as "lines kind: message"."""
        sheets = self.report("--audit", *arguments)["notes"]
        found = (lead for sheet in sheets if sheet["path"] == f".memory/{note}.md" for lead in sheet["leads"])
        return [
            f"{','.join(map(str, lead['lines']))} {lead['kind']}: {lead['message']}"
            for lead in found
            if kind in (None, lead["kind"])
        ]


@pytest.fixture
def repo(tmp_path):
    return AuditedRepo(tmp_path / "repo")
