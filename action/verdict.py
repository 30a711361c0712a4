"""The last step: explains a refused upload, and fails if the findings call for it."""

import runner

_REFUSED = (
    "Code scanning did not take the SARIF file, which does not fail the job. It must be enabled for the repository,"
    " and the job needs the permission `security-events: write`. To skip the upload, set `upload-sarif: false`."
)


def main() -> None:
    if runner.setting("upload-outcome") == "failure":
        runner.annotate("notice", _REFUSED)
        # Findings may have used up the ten notices that GitHub shows.
        runner.add_to_summary(f"\n{_REFUSED}\n")
    if failing := int(runner.setting("failing")):
        findings = "1 finding fails" if failing == 1 else f"{failing:,} findings fail"
        raise runner.StepFailed(f"{findings} this check. The job summary has the list.")
