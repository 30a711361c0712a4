"""Fuzzes the parsers and the patch writer. It needs atheris, which the test suite does not.

    PYTHONPATH=tests python -m fuzz.driver FOLDER -max_total_time=1200

With `--tree` each input goes through the whole command, which is far slower.
FOLDER keeps the corpus. A fault does not stop the run: the shortest input for each is kept in FOLDER/faults.
"""

import sys
import tempfile
import traceback
from functools import partial, update_wrapper
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["memlint"]):
    from fuzz import reader_targets, targets
    from fuzz.targets import FRAGMENTS
    from fuzz.tree_target import prepared, whole_tree


def run_targets(data, chosen, faults):
    # Half of the inputs are read as a list of fragments, which gets past the syntax sooner than raw bytes do.
    if data[:1] >= b"\x80":
        data = "".join(FRAGMENTS[byte % len(FRAGMENTS)] for byte in data[1:]).encode()
    for target in chosen:
        try:
            target(data)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            file = faults / f"{target.__name__}-{place.name}-{place.lineno}-{type(error).__name__}"
            if not file.exists() or len(data) < file.stat().st_size:
                file.write_bytes(data)


def main(folder, *options):
    corpus, faults, dictionary = (Path(folder, name) for name in ("corpus", "faults", "dictionary"))
    for each in (corpus, faults):
        each.mkdir(parents=True, exist_ok=True)
    escaped = ("".join(f"\\x{byte:02x}" for byte in fragment.encode()) for fragment in FRAGMENTS)
    dictionary.write_text("".join(f'"{fragment}"\n' for fragment in escaped))
    defaults = [f"-dict={dictionary}", f"-artifact_prefix={faults}/", "-max_len=300", "-timeout=20"]
    chosen = (*targets.TARGETS, *reader_targets.TARGETS)
    if "--tree" in options:
        repo = prepared(tempfile.mkdtemp(dir=folder))
        chosen = (update_wrapper(partial(whole_tree, repo), whole_tree),)
    atheris.Setup([sys.argv[0], str(corpus), *defaults, *options], lambda data: run_targets(data, chosen, faults))
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
