"""Runs memlint once, and hands its reports to the runner. Findings fail a later step, after the upload."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import runner
import summary
import trust
from checkout import Checkout

_SEVERITIES = ("error", "warning", "info")
_FILE_NAMES = {
    "sarif": "memlint.sarif",
    "json": "memlint.json",
    "markdown": "memlint.md",
    "github": "annotations.txt",
    "summary": "summary.md",
}


def main() -> None:
    upload = runner.choice("upload-sarif", ("true", "false"))
    folder = runner.new_folder()
    reports = {name: folder / file_name for name, file_name in _FILE_NAMES.items()}
    patch = folder / "memlint.patch"
    _run_memlint(reports, patch)

    # With --propose the exit status says nothing of findings, and `fail-on` may have come from the config.
    properties = json.loads(reports["sarif"].read_bytes())["runs"][0]["properties"]
    fail_on = properties["failOn"]
    if dropped := properties["droppedResults"]:
        runner.annotate("notice", f"The SARIF file leaves out {dropped:,} findings, to fit GitHub's limits.")
    print(reports["github"].read_text(encoding="utf-8"), end="", flush=True)
    runner.add_to_summary(
        summary.page(*(reports[name].read_text(encoding="utf-8") for name in ("summary", "markdown")))
    )

    report = json.loads(reports["json"].read_bytes())
    totals = Counter(finding["severity"] for finding in report["findings"])
    failing_severities = () if fail_on == "never" else _SEVERITIES[: _SEVERITIES.index(fail_on) + 1]
    runner.set_outputs(
        {
            **{f"{severity}s": totals[severity] for severity in _SEVERITIES},
            **{f"{name}-file": reports[name] for name in ("sarif", "json", "markdown")},
            "existing": report["existing"],
            "patch-file": patch if patch.exists() and patch.stat().st_size else "",
            "failing": sum(totals[severity] for severity in failing_severities),
            "upload": upload,
            "root": os.path.abspath(Checkout().root() or "."),
        }
    )


def _run_memlint(reports: dict[str, Path], patch: Path) -> None:
    command = [sys.executable, "-I", "-X", "utf8", "-m", "memlint", "--propose", f"--output={patch}"]
    command += [f"--report={name}={file}" for name, file in reports.items()]
    command += [f"--{name}={value}" for name in ("config", "fail-on", "since") if (value := runner.setting(name))]
    if paths := [line.strip() for line in runner.setting("paths").split("\n") if line.strip()]:
        command += ["--", *paths]
    done = subprocess.run(command, env=trust.git_environment(), capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise runner.StepFailed(done.stderr.strip() or f"memlint stopped with exit status {done.returncode}.")
    runner.log_untrusted(done.stderr)
