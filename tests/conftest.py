import os

import pytest
from hypothesis import HealthCheck, settings

from support import Repo
from support.platforms import ON_WINDOWS, skip_for_symlink

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test sees the caller's git settings, hook or CI variables or agent memory."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT", "RUNNER_", "MEMLINT_", "PRE_COMMIT", "PREK_", "CLAUDE", "NO_COLOR")):
                patch.delenv(name)
        patch.delenv("PYTHONUTF8", raising=False)
        patch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path_factory.mktemp("claude")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        # Tests expect suggested commands for sh, except those of tests/output/test_windows_commands.py.
        patch.setattr("memlint.wording.ON_WINDOWS", False)
        if ON_WINDOWS:
            patch.setattr(os, "symlink", skip_for_symlink)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        yield


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")
