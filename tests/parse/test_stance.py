"""Each cue, beside a sentence that looks like it and is not. `X` marks the thing in question."""

import pytest

from memlint.model import Span
from memlint.parse.cues import CUES
from memlint.parse.document import Document

THING = "tools/pack.sh"


def stances(text, name="crates"):
    text = text.replace("X", THING)
    start = text.index(THING)
    stance = Document(text.encode()).stance(Span(start, start + len(THING)), name)
    return {kind for kind in CUES if stance.says(kind)}


@pytest.mark.parametrize(
    ("kind", "says", "does_not"),
    [
        ("gone", "`X` was removed.", "`X` trims the queue, and prints how many jobs it removed."),
        ("gone", "`X` and `y.sh` have been deleted.", "`X` is never deleted."),
        ("gone", "`X` — renamed to `y.sh`", "`X` — deleted rows go there"),
        ("gone", "`y.sh` replaces `X`.", "The upgrade never replaces `X`."),
        ("gone", "`y.sh` replaced `X`.", "`X` replaced `y.sh`."),
        ("gone", "It moved from `X`.", "The flag was removed from `X`."),
        ("gone", "Renamed `X` → `y.sh`", "Renamed `y.sh` → `X`"),
        ("gone", "**There is no `X`.**", "There is no flag in `X`."),
        ("gone", "`X` no longer exists.", "`X` no longer needs root."),
        ("gone", "`X` used to build crates.", "`X` is used to build crates."),
        ("gone", "~~Run `X`~~", "~~Run it~~ Run `X`."),
        ("gone", "We deleted\n`X` in spring.", "```\n# deleted\nX\n```"),
        ("gone", "- X\n  (removed)", "- X\n- (removed)"),
        ("gone", "`X` is gone.", "`X` [[gone]] gone.md"),
        ("gone", "We renamed the script `X`.", "We renamed the flag in `X`."),
        ("gone", "The `X` helper was removed.", "The `X` output is removed."),
        ("gone", "`X` (the packer) was removed.", "`X` (the packer) logs what was removed."),
        ("gone", "`X`, which packed crates, is gone.", "`X`, which packs crates, is slow."),
        ("gone", "`X` was finally deleted during the move.", "`X` finally deleted the crates."),
        ("gone", "These were removed: `X`", "`y.sh` was removed — `X` does it now."),
        ("gone", "Something replaces `X`.", "Nothing replaces `X`."),
        ("gone", "A script replaces `X`.", "No script ever replaces `X`."),
        ("gone", "The packer replaces `X` in every crate.", "The installer replaces `X` on every run."),
        ("gone", "In spring, a job replaces `X`.", "On each deploy, a job replaces `X`."),
        ("gone", "`y.sh` replaces `X`, and runs on every push.", "The installer always replaces `X`."),
        ("gone", "Always run `y.sh`: it replaces `X`.", "When the job ends, `X` is deleted."),
        ("gone", "When you pack, run `y.sh`, which replaces `X`.", "When you pack, the job replaces `X`."),
        ("gone", "`X` was deleted when the build moved.", "`X` is deleted when the build ends."),
        ("gone", "`X` is replaced by a hook that runs on every push.", "`X` is replaced on every push."),
        ("gone", "`X` was removed — a job replaces it on every run.", "`X` gets replaced automatically."),
        ("open", "TODO: speed up `X`", "- [x] TODO: speed up `X`"),
        ("open", "`X` is not yet in CI.", "`X` is not in CI."),
        ("open", "`X` is not implemented yet.", "`X` is not fast, yet it works."),
        ("open", "**Next:** speed up `X`", "`X` packs the next crate."),
        ("open", "The fix to `X` is still open.", "Open `X` in an editor."),
        ("open", "- [ ] Speed up `X`", "- [x] Speed up `X`"),
        ("progress", "**Status:** `X` ships", "`X` prints a status: 0 or 1"),
        ("progress", "状态：`X` 已发布", "`X` 会打印状态"),
        ("order", "Never run `X` twice.", "`X` has an always-on mode."),
        ("order", "Do not run `X`.", "The tests do not run `X`."),
        ("order", "Never:\n- run `X`", "What never worked:\n- run `X`"),
        ("past", "The packer (ported from `X`) runs nightly.", "The packer is imported from `X`."),
        ("past", "The packer was in `X`.", "The packer is in `X`."),
        ("past", "Added `X`.", "Built by `X`."),
        ("past", "`X` was slow.", "`X` skips what was packed."),
        ("past", "- [x] Speed up `X`", "- [ ] Speed up `X`"),
        ("past", "**Files changed:**\n- `X`", "**Files changed:**\n- `y.sh`\n\nRun `X`."),
        ("past", "## Changelog\n\n`X`", "## Changelog format\n\n`X`"),
        ("past", "## Review of the packer\n\n`X`", "## Review checklist\n\n`X`"),
        ("past", "## Code review\n\nRun `X`.", "## Code review\n\nAlways run `X`."),
        ("past", "## 2026-03-04\n\nAlways run `X`.", "## 2026-03-04\n\nSlow.\n\n## Usage\n\nRun `X`."),
        ("past", "**Files changed:** `X`", "**Files:** `X`"),
        ("past", "## Review\n\nRun `X`.", "## How to review\n\nRun `X`."),
        ("past", "- 2026-03-04\n  - Slow\n    - `X`", "- 2026-03-04\n  - Slow\n- Usage\n  - `X`"),
        ("past", "- 2026-03-04: a fix went\n  into `X`", "- 2026-03-04: a fix went in\n- Run `X`"),
        ("past", "**4 March 2026**\n\n- `X`", "**4 March 2026**\n\n- Slow\n\nRun `X`."),
        ("past", "# Plan\n\n## How to test\n\n`X`", "# How to plan\n\n`X`"),
        ("past", "## Done\n\n`X`", "## Definition of done\n\n`X`"),
        ("past", "## Task completed\n\n`X`", "## What to do when a task is completed\n\n`X`"),
        ("past", "## Before and after: review\n\n`X`", "## Before a review\n\n`X`"),
        ("past", "Fixed weights for ranking in `X`.", "Fixed weights for ranking are in `X`."),
        ("past", "Verified that weights are in `X`.", "## Fixed weights for ranking\n\n`X`"),
        ("past", "## Removed\n\n- `X`", "## To be removed\n\n- `X`"),
        ("past", "## Deleted files\n\n- `X`", "## Deleted file conflicts\n\n- `X`"),
        ("past", "Files removed:\n- `X`", "**Superseded:** see `X`"),
        ("past", "## Removed in v2\n\n- `X`", "## What gets removed\n\n- `X`"),
        ("past", "**Scripts retired:**\n- `y.sh`\n- `X`", "**Never deleted:**\n- `y.sh`\n- `X`"),
        ("past", "- `2026-03-04`: `X`", "- `2026-03-04-crates.md`: `X`"),
        ("past", "## `March 4, 2026`\n\n`X`", "## `log --since 2026-03-04`\n\n`X`"),
        ("past", "On `2026-03-04T10:00Z`, `X` broke.", "`X` asks for API version `2026-03-04`."),
        ("planned", "We will add `X`.", "We will run `X`."),
        ("planned", "Read `X` first (if it exists).", "Read `X`: not committed work is lost."),
        ("intended", "The packer should live in `X`.", "You should run `X`."),
        ("intended", "Create `X` for it.", "Create it with `X`."),
        ("intended", "The job writes its steps to `X`.", "`X` writes the steps."),
        ("intended", "`X` will pack crates.", "`X` packs what will ship."),
        ("intended", "- [ ] `X`", "- [x] `X`"),
        ("intended", "## Next steps\n\n- `X`", "## Steps\n\n- `X`"),
        ("absent", "There is no `X`.", "Do not edit `X`."),
        ("absent", "`X` is missing.", "`X` finds what is missing."),
        ("absent", "In the other repo, run `X`.", "In the repo, run `X`."),
        ("example", 'He wrote "run X first".', 'He wrote "go", so run X.'),
        ("example", "The log said 'run X'.", "It's X that packs."),
        ("example", "Name a script, such as `X`.", "Such as it is, `X` works."),
        ("example", "> Run X", "Run X > out"),
        ("test", "The test account has X.", "When a test fails, ask X."),
        ("test", "## `test_password = X`\nIt is not for production.", "`test_password = X`\nis for production."),
        ("test", "TEST_USER_KEY=X", "The latest key is X."),
        ("test", "## Testing\n\nX", "## Testing\n\nOn staging: X"),
        ("test", "# Production\n\n## Local set-up\n\nX", "# Testing\n\n## Production\n\nX"),
        ("test", "## Development setup\n\nX", "## Development process\n\nX"),
        ("test", "In the dev set-up, use X.", "## Development setup\n\nOn staging: X"),
        ("test", "Developer setup:\n- X", "Dev environment:\n- X"),
        ("test", "- Test accounts\n  - X", "- Run the tests before you deploy\n  - X"),
        ("test", "**Test accounts**\n\n- X", "## Testing\n\n- Production\n  - X"),
        ("test", "Test accounts:\n**Admin**\n- X", "Test accounts:\n- none\n\n**Admin**\n- X"),
        ("test", "Test accounts:\n\n- X", "Trial accounts for testing:\n\n- X"),
    ],
)
def test_a_cue_and_its_counter_example(kind, says, does_not):
    assert kind in stances(says)
    assert kind not in stances(does_not)


@pytest.mark.parametrize(
    ("name", "is_record"),
    [
        ("2026-03-04-crates", True),
        ("reviews/crates", True),
        ("project_crate_review", True),
        ("crates-plan-v2", True),
        ("pr41_crates", True),
        ("feedback_code_review", False),
        ("review_checklist", False),
        ("how-to-review", False),
        ("what_to_do_when_a_task_is_completed", False),
        ("audit-log-schema", False),
        ("catalog", False),
    ],
)
def test_a_name_marks_a_record_by_its_kind(name, is_record):
    assert ("past" in stances("Run `X`.", name)) == is_record


@pytest.mark.parametrize(
    "day",
    [
        *("2026-03-04", "2026/3/4", "2026.03.04", "20260304", "2026-03", "04.03.2026", "3/4/2026", "3/4/26"),
        *("March 4, 2026", "4 Mar 2026", "Mar 4th", "March 2026", "4 de marzo de 2026", "4. März 2026"),
        *("4 марта 2026", "2026年3月4日", "3月4日", "2026년 3월 4일"),
        *("4-Mar-26", "04.03.26", "03-04-26", "2026-Mar-04", "march 4, 2026", "4. 3. 2026", "03/2026", "2026/03"),
        *("2026-W10", "2026–03–04", "2026. március 4.", "２０２６年３月４日", "二〇二六年三月四日"),
    ],
)
def test_a_date_in_any_common_spelling_marks_a_record(day):
    assert "past" in stances(f"- {day}: `X`")


@pytest.mark.parametrize(
    "words",
    [
        "Port 2026",
        "v1.2.3",
        "It may 3 times",
        "Up to 2048 rows",
        "2026-2030",
        "1/2 full",
        "4 blocks 2048 bytes long",
        "v20.11.12",
        "10.10.10.10",
    ],
)
def test_other_numbers_mark_none(words):
    assert "past" not in stances(f"- {words}: `X`")


@pytest.mark.parametrize("title", ["Mai 2026", "marzo de 2026"])
def test_a_month_in_any_language_marks_a_section(title):
    assert "past" in stances(f"## {title}\n\nRun `X`.")
