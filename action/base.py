"""Chooses the commit that findings are compared with."""

import json
import os
from pathlib import Path
from typing import Any

import runner
from checkout import Checkout


def main() -> None:
    wanted = runner.setting("base") or "auto"
    checkout = Checkout(runner.setting("token"))
    if checkout.is_refused():
        raise runner.StepFailed(
            "git refuses this repository because another user owns it. The Action trusts only a checkout inside the"
            " workspace, with git 2.32 or later. Check out there, or add the folder to git's `safe.directory`."
        )
    if wanted == "none":
        commit = ""
    elif wanted == "auto":
        commit = _from_event(checkout)
    elif not (commit := checkout.merge_base(wanted)):
        runner.log_untrusted(checkout.complaint)
        raise runner.StepFailed(f"The input `base` is `{wanted}`, which was not found or shares no history with HEAD.")
    if not checkout.fetch_what_is_read(commit):
        runner.log_untrusted(checkout.complaint)
        raise runner.StepFailed(
            "This is a partial clone, and the files that it lacks could not be fetched. The log has git's message."
            " Give the job the permission `contents: read`, or check out without `filter` and `sparse-checkout`."
        )
    print(f"Findings are compared with {commit}." if commit else "There is no base, so every finding counts.")
    runner.set_outputs({"commit": commit})


def _from_event(checkout: Checkout) -> str:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    candidates = _candidates(os.environ["GITHUB_EVENT_NAME"], event, checkout)
    for ref in candidates:
        if commit := checkout.merge_base(ref):
            return commit
        runner.log_untrusted(checkout.complaint)
    if candidates:
        runner.annotate(
            "warning",
            "The commit before this change could not be fetched, or shares no history with HEAD, so old findings"
            " count too. The job needs actions/checkout and the permission `contents: read`.",
        )
    return ""


def _candidates(name: str, event: dict[str, Any], checkout: Checkout) -> list[str]:
    """Refs to compare with, best first."""
    if name == "push":
        return _before_push(event)
    if name == "merge_group":
        return [event["merge_group"]["base_sha"]]
    if name in ("pull_request", "pull_request_target"):
        return _before_pull_request(name, event["pull_request"], checkout)
    return []


def _before_pull_request(name: str, pull_request: dict[str, Any], checkout: Checkout) -> list[str]:
    head, parents = checkout.commit("HEAD"), checkout.parents()
    at_event_commit = head == os.environ.get("GITHUB_SHA")
    if name == "pull_request_target" and at_event_commit:
        runner.annotate("warning", "This checkout is not the pull request, so its changes are not linted.")
        return []
    proposed = pull_request["head"]["sha"]
    if len(parents) == 2 and head != proposed and (at_event_commit or parents[1] == proposed):
        # GitHub's test merge. The event's base can be older than the commit that was merged into.
        return ["HEAD^"]
    return [pull_request["base"]["sha"]]


def _before_push(event: dict[str, Any]) -> list[str]:
    # `before` is all zeros for a new branch, and may be gone after a force push.
    candidates = [event["before"]] if event.get("before", "").strip("0") else []
    default_branch = event.get("repository", {}).get("default_branch")
    if default_branch and event.get("ref") != f"refs/heads/{default_branch}":
        candidates.append(f"refs/remotes/origin/{default_branch}")
    return candidates
