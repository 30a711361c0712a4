"""Files that hold what the program should print. `UPDATE_EXPECTED=1` rewrites them."""

import os


def assert_matches_file(actual, path):
    if os.environ.get("UPDATE_EXPECTED"):
        path.write_bytes(actual.encode())
    assert actual == path.read_bytes().decode(), f"{path.name} is out of date; rerun with UPDATE_EXPECTED=1"
