"""What the schema and zizmor do not check in action.yml, the workflows and their manual."""

import re

import yaml

from support import PROJECT

MANUAL = (PROJECT / "docs/ci.md").read_text(encoding="utf-8")


def test_scripts_hold_no_expression_and_quote_each_variable(action):
    scripts = [step["run"] for step in action["runs"]["steps"] if "run" in step]
    assert scripts
    assert not any("${{" in script or "$" in re.sub(r'"[^"]*"', "", script) for script in scripts)


def test_the_inputs_declared_are_the_inputs_used(action):
    assert set(re.findall(r"inputs\.([\w-]+)", str(action["runs"]))) == set(action["inputs"])


def test_other_actions_are_pinned_by_commit():
    files = [PROJECT / "action.yml", *PROJECT.glob(".github/workflows/*.yml")]
    used = {name for file in files for name in re.findall(r"uses: (\S+)", file.read_text())} - {"./"}
    assert used
    assert all(re.fullmatch(r"[\w/-]+@[0-9a-f]{40}", name) for name in used)


def test_the_jobs_python_is_left_alone(action):
    assert action["runs"]["steps"][0]["with"]["update-environment"] is False


def test_the_manual_lists_each_input_and_output(action):
    for title in ("Inputs", "Outputs"):
        table = MANUAL.split(f"### {title}\n")[1].split("\n#")[0]
        first_cells = "".join(re.findall(r"(?m)^\|([^|]+)", table))
        assert re.findall("`(.+?)`", first_cells) == list(action[title.lower()])


def test_the_manuals_examples_are_yaml():
    examples = re.findall(r"(?s)```yaml\n(.*?)```", MANUAL)
    assert examples
    assert all(isinstance(yaml.safe_load(example), dict | list) for example in examples)
