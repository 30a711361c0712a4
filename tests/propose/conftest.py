import pytest


@pytest.fixture
def patched(repo):
    """Stages a tree, applies its patch, and returns the files that changed; None for one that went."""

    def patched(files, *operation, root=".memory", arguments=()):
        def read():
            found = (path for path in (repo.root / root).rglob("*") if path.is_file())
            return {path.relative_to(repo.root / root).as_posix(): path.read_bytes() for path in found}

        repo.stage({f"{root}/{name}": content for name, content in files.items()})
        before = read()
        repo.fix(*arguments, operation=operation)
        after = read()
        changed = {name: data.decode(errors="replace") for name, data in after.items() if before.get(name) != data}
        return changed | dict.fromkeys(before.keys() - after.keys())

    return patched
