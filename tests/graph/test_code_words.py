import pytest

from memlint.graph.code_words import CodeWords
from memlint.parse.symbols import declares
from memlint.settings.limits import Limits
from memlint.source.blobs import Blobs
from memlint.source.disk import working_tree
from memlint.source.git import open_repository
from memlint.source.history import History
from memlint.source.stored import commit_snapshot, index_snapshot

from support import Repo, note, tree

SYMBOLS = ("--select", "removed-symbol")
JOBS = "def drain_queue(limit):\n    return limit\n"


def opened(repo, staged=False):
    """The code's words, its history, and HEAD as a base."""
    git = open_repository(str(repo.root.resolve()))
    blobs = Blobs(git)
    history = History(blobs, Limits())
    now = index_snapshot(git, blobs, None)[0] if staged else working_tree(git, blobs, True)
    return CodeWords(now, history), history, commit_snapshot(git, blobs, "HEAD")


def test_a_loss_has_its_commit_file_and_successor(repo):
    repo.commit({"a.py": "drain_queue(1)\n", "jobs.py": JOBS, "README.md": "drain_queue"})
    repo.commit({"a.py": "flush(1)\n", "jobs.py": JOBS.replace("drain_queue", "flush")}).commit({"x.py": "stop_worker"})
    code, history, _ = opened(repo)
    names = ["drain_queue", "flush", "stop_workers", "drain"]
    assert code.absent(names) == {"drain_queue", "stop_workers", "drain"}
    (loss,) = code.losses(names).values()
    _, renaming, first = history.log.commits
    assert (loss.commit, loss.path, code.successor(loss)) == (renaming, "jobs.py", "flush")
    assert (code.files_with("drain_queue", first), code.files_with("drain_queue", renaming)) == (
        ["a.py", "jobs.py"],
        [],
    )
    assert (code.nearest("stop_workers"), code.nearest("paint_fence")) == ("stop_worker", None)


@pytest.mark.parametrize("staged", [False, True])
def test_a_loss_that_is_not_committed(repo, staged):
    repo.commit({"jobs.py": JOBS}).stage({"jobs.py": None, "new.py": "def drain_queues(): ...\n"})
    code, _, base = opened(repo, staged)
    losses = code.losses(["drain_queue", "never_there"])
    assert losses == code.lost_since(["drain_queue", "never_there"], base)
    assert [(loss.commit, code.successor(loss)) for loss in losses.values()] == [(None, "drain_queues")]


def test_a_file_too_large_to_read_may_still_hold_the_word(repo):
    repo.commit({"jobs.py": JOBS}).write({"jobs.py": JOBS + "#" * Limits().max_file_bytes})
    code, _, base = opened(repo)
    names = ["drain_queue", "jobs.py::drain_queue"]
    assert code.losses(names) == code.lost_since(names, base) == {}


def test_a_partial_clone_says_what_it_lacks_and_fetches_nothing(repo, tmp_path):
    repo.commit(tree(a=note("a", "Call `drain_queue`.")) | {"jobs.py": JOBS}).commit({"jobs.py": "pass\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    before, report = clone.contents(), clone.report(*SYMBOLS)
    assert (report["findings"], clone.contents()) == ([], before)
    assert "does not fetch" in report["skipped"][0]["reason"]


@pytest.mark.parametrize(
    ("path", "code", "cited"),
    [
        ("a.py", "class Oven:\n    '''Hot.'''\n\n    max_heat: int = 3\n", "max_heat"),
        ("a.py", "class Oven:\n    def __init__(self):\n        self.max_heat = 3\n", "Oven.max_heat"),
        ("a.rs", "pub enum Door {\n    Shut,\n    Ajar(u8),\n}\n", "Door::Ajar"),
        ("a.rs", "pub(crate) struct Oven {\n    pub max_heat: Vec<u8>,\n}\n", "max_heat"),
        ("a.ts", "export enum Door { Shut, HalfOpen }\n", "HalfOpen"),
        ("a.ts", "interface Oven {\n  readonly maxHeat?: number;\n}\n", "maxHeat"),
        ("a.go", "type Oven struct {\n\tMaxHeat int\n}\n", "MaxHeat"),
        ("a.go", "const (\n\tDoorShut Door = iota\n\tDoorAjar\n)\n", "DoorAjar"),
        ("A.cs", "public class Oven\n{\n    private Dictionary<int, Tray> _hotTrays = new();\n}\n", "_hotTrays"),
        ("A.java", "enum Door {\n  SHUT(0), HALF_OPEN(1);\n}\n", "Door.HALF_OPEN"),
        ("A.java", "record Oven(Map<Tray, Integer> hotTrays, int heat) {}\n", "hotTrays"),
        ("a.py", "class Oven(\n    Base,\n):\n    max_heat = 3\n", "max_heat"),
        ("a.ts", "class Oven {\n  constructor(private readonly maxHeat: number) {}\n}\n", "maxHeat"),
        ("a.kt", "data class Oven(val maxHeat: Int)\n", "maxHeat"),
        ("a.kt", "object Oven {\n    val maxHeat = 3\n}\n", "maxHeat"),
        ("a.kt", "const val MAX_HEAT = 3\n", "MAX_HEAT"),
        ("a.swift", "struct Oven {\n    private(set) var maxHeat = 3\n}\n", "maxHeat"),
        ("a.php", "class Oven {\n    private int $maxHeat = 3;\n}\n", "$maxHeat"),
        ("a.rb", "class Oven\n  attr_reader :door, :max_heat\nend\n", "max_heat"),
        ("a.rb", "class Oven\n  def self.warm_up\n  end\nend\n", "Oven.warm_up"),
        ("a.prisma", "model Oven {\n  maxHeat Int\n}\n", "maxHeat"),
        ("a.go", "var MaxHeat = 3\n", "MaxHeat"),
        ("a.c", "static char *warm_up(int heat) {\n}\n", "warm_up()"),
        ("bin/bake", "warm_up() {\n  true\n}\n", "warm_up"),
        ("a.py", 'os.getenv("NO_BAKE")\n', "NO_BAKE=1"),
    ],
)
def test_the_rule_finds_fields_and_variants(repo, path, code, cited):
    repo.commit(tree(a=note("a", f"Mind `{cited}`.")) | {path: code}).write({path: "\n"})
    expected = ["removed-symbol .memory/a.md:7"]
    assert repo.findings(*SYMBOLS, "--since", "HEAD", info=True) == expected
    assert repo.commit({path: "\n"}).findings(*SYMBOLS, info=True) == expected


@pytest.mark.parametrize(
    "code",
    [
        "class Oven {\n  private HotTray tray;\n  void load(int at, HotTray tray) {}\n}\n",
        "class Oven:\n    def load(self):\n        HotTray = 3\n",
        'class Oven:\n    """Takes a\n    HotTray, or two.\n    """\n',
        "// the class HotTray is a library's\n",
        "bake(\n    HotTray,\n)\n",
        "record Oven(HotTray tray) {}\n",
        "class Oven:\n    def load(\n        self,\n    ):\n        HotTray = 3\n",
        "class Oven {\n  constructor(private tray: HotTray) {}\n}\n",
        "fun load() {\n    val HotTray = 3\n}\n",
        "if HotTray(oven) {\n}\n",
    ],
)
def test_a_use_is_no_declaration(code):
    assert not declares("a.java", code, "HotTray")


def test_a_name_that_came_and_went_after_the_line_is_not_reported(repo):
    repo.commit(tree(a=note("a", "Call `drain_queue`."))).commit({"jobs.py": JOBS}).commit({"jobs.py": None})
    assert repo.findings(*SYMBOLS, info=True) == []
