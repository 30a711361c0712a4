"""How a change alters the config, which may be how it came to have no findings."""

import os
from collections.abc import Iterator, Mapping

from memlint.engine.analysis import Analysis
from memlint.engine.masking import MASK, mask_unknown
from memlint.engine.summary.figures import ConfigChange
from memlint.errors import MemlintError
from memlint.project.user_files import read_project_config
from memlint.rules import RULE_NAMES
from memlint.settings.config import Config, parse_config


def config_changes(analysis: Analysis) -> Iterator[ConfigChange]:
    def safe(text: str) -> str:
        return mask_unknown(analysis.masker.path(text))

    earlier = _config_at_base(analysis)
    if earlier is None:
        return
    before, after = dict(_settings(earlier)), dict(_settings(analysis.project.config))
    for key in dict.fromkeys([*after, *before]):
        old, new = before.get(key, []), after.get(key, [])
        if set(old) != set(new) or (key in before) != (key in after):
            # What `allow` lists is just what the privacy rules would otherwise have hidden.
            added, removed = (
                [MASK if key[1] == "allow" else safe(value) for value in values if value not in others]
                for values, others in ((new, old), (old, new))
            )
            yield ConfigChange(safe(": ".join(filter(None, key))), added, removed)


def _config_at_base(analysis: Analysis) -> Config | None:
    """None where the config is not this repository's."""
    project, snapshot = analysis.project, analysis.bases[0].snapshot
    if project.workspace.is_outside:
        return None
    try:
        if not (named := project.request.config_file):
            return read_project_config(project.home, snapshot, RULE_NAMES)
        file = os.path.realpath(os.path.join(project.request.cwd, named))
        path = file.removeprefix(os.path.join(project.workspace.root, "")).replace(os.sep, "/")
        if path not in project.snapshot.modes:
            return None
        return parse_config((snapshot.read(path) or b"").decode("utf-8-sig", "replace"), path, RULE_NAMES)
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
            elif value is not None:
                yield (tree, key), [value] if isinstance(value, str) else list(value)
