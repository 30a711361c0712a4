"""How a change alters the config, which may be how it came to have no findings."""

import os
from collections.abc import Iterator, Mapping

from memlint.engine.analysis import Analysis
from memlint.engine.masking import MASK
from memlint.errors import MemlintError
from memlint.overview.counting import masked
from memlint.overview.figures import ConfigChange
from memlint.project.project import Project
from memlint.project.user_files import config_from, read_project_config
from memlint.settings.config import Config
from memlint.settings.conventions import Conventions
from memlint.source.snapshot import Snapshot


def config_changes(analysis: Analysis) -> Iterator[ConfigChange]:
    earlier = _config_at_base(analysis.project, analysis.bases[0].snapshot)
    if earlier is None:
        return
    before, after = dict(_settings(earlier)), dict(_settings(analysis.project.config))
    for key in dict.fromkeys([*after, *before]):
        old, new = before.get(key, []), after.get(key, [])
        if set(old) != set(new) or (key in before) != (key in after):
            # What `allow` lists is just what the privacy rules would otherwise have hidden.
            added, removed = (
                [MASK if key[1] == "allow" else masked(analysis, value) for value in values if value not in others]
                for values, others in ((new, old), (old, new))
            )
            yield ConfigChange(masked(analysis, ": ".join(filter(None, key))), added, removed)


def _config_at_base(project: Project, base: Snapshot) -> Config | None:
    """None where the config is not this repository's."""
    if project.workspace.is_outside:
        return None
    try:
        if not (named := project.request.config_file):
            return read_project_config(project.home, base)
        path = project.workspace.path_of(os.path.join(project.request.cwd, named))
        return config_from(base.read(path) or b"", path) if path and path in project.snapshot.modes else None
    except MemlintError:
        # The change mends a config that could not be used, so all of it is new.
        return Config()


def _settings(config: Config) -> Iterator[tuple[tuple[str, str], list[str]]]:
    """The values of each key, by its `[[tree]]` and its name."""
    if config.fail_on:
        yield ("", "fail-on"), [config.fail_on]
    yield ("", "tree"), list(config.trees)
    for tree, layer in [("", config.top), *config.trees.items()]:
        for field, value in layer._asdict().items():
            key = field.replace("_", "-")
            if isinstance(value, Mapping):
                yield from (((tree, f"{key}.{name.replace('_', '-')}"), [str(value[name])]) for name in value)
            elif isinstance(value, Conventions):
                yield from (((tree, name), items) for name, items in value.entries())
            elif value is not None:
                yield (tree, key), [value] if isinstance(value, str) else list(value)
