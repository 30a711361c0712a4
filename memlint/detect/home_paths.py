"""Find home folders that name an account."""

from memlint.detect.hit import Hit
from memlint.detect.search import Text, words
from memlint.patterns import compiled

# Latin or Cyrillic, which ends where CJK prose begins; a name in another script needs a separator after it.
_NAME = r"(?![0-9])[0-9A-Za-zÀ-ɏЀ-џ]{1,32}+(?:[._-][0-9A-Za-z]{1,32}+){0,3}+|[^\W\d_]{2,6}(?=[\\/])"
_SEPARATOR = r"(?:\\{1,4}|/)"
_WINDOWS = rf"(?:[A-Za-z]:{_SEPARATOR}|(?:/mnt|/cygdrive)?/[a-z]/)[Uu]sers{_SEPARATOR}"
_UNIX = r"(?:(?:/var|/usr|/export)?/home|(?:/System/Volumes/Data)?/Users)/"
_SLUG = r"(?:[A-Za-z]-|-mnt-[a-z])?-(?:Users|home)-"
# No word or path before it, which would make it a route or a subfolder; `file://` and `\n` are not such words.
_START = r"(?:(?<![0-9A-Za-z_.~}>/\\-])|(?<=file://)|(?<=file:///)|(?<=\\[nrt])|(?<= -[ILv]))"
_FULL_NAME = r"[A-Z][a-z]{1,20} [A-Z][a-z]{1,20}(?=[\\/])"
_HOME = (
    rf"{_START}(?:{_WINDOWS}|{_UNIX})(?P<account>{_FULL_NAME}|{_NAME})"
    rf"|(?:(?<![0-9A-Za-z_}}>-])|(?<=\\[nrt])){_SLUG}(?P<slug>[A-Za-z][A-Za-z0-9]{{0,32}}+)"
)
_CUES = (rb"home(?<=[/\\-]home)[/\\-]", rb"users(?<=[/\\-]users)[/\\-]")
_FOLDER = rf"{_WINDOWS}|{_UNIX}|{_SLUG}"
_GENERIC = words("""
    user users username user-name user_name name you your yourname youruser yourusername me my myname myuser myusername
    someone somebody example foo bar baz xxx xx x u test testuser tester demo account whoami login redacted first.last
    alice bob johndoe janedoe john.doe jane.doe jdoe usuario benutzer utilisateur пользователь
    runner runneradmin vsts vssadministrator circleci travis jenkins gitlab-runner buildkite-agent appveyor ci build
    builder buildbot buildd worker agent sandbox claude codespace codespaces vscode gitpod coder devcontainer docker
    root admin administrator ubuntu debian centos fedora alpine ec2-user azureuser opc vagrant pi nixos core guest
    node app appuser nonroot nobody www www-data web git deploy deployer dev developer service postgres mysql oracle
    jovyan airflow hadoop linuxbrew homebrew site shared public default all containeradministrator containeruser
    index home page pages dashboard settings profile about feed search list new edit create id data src lib bin
    assets components dir directory folder path project projects manager
    myself him her node_modules staging dist external
""")
_FILE_NAME = r".*\.(?:html?|php|[jt]sx?|vue|md|txt|json|ya?ml|css|png|svg|py|sh|aspx?)"
_ROUTE_BEFORE = r"(?:\b(?:GET|POST|PUT|PATCH|DELETE|[Rr]oute|[Ee]ndpoint):? +`?|href=.)$"


def find_home_paths(text: Text) -> list[Hit]:
    chars = text.chars
    hits = []
    for start, end in text.lines_at(sorted(at for cue in _CUES for at in text.matches(cue))):
        for path in compiled(_HOME).finditer(chars, start, end):
            if (
                _is_personal(path[path.lastindex or 0].lower())
                # A wildcard or a variable goes on where a name would have ended.
                and not compiled(r"[*{$](?![*\s])|\*(?!\*)|~[0-9]").match(chars, path.end())
                and not compiled(_ROUTE_BEFORE).search(text.before(path.start(), 12))
            ):
                hits.append(Hit("home-path", *path.span(), "home folder"))
    return hits


def home_account(path_text: str) -> tuple[int, int]:
    """The span of the account name within the text of a `home-path` hit."""
    folder = compiled(_FOLDER).match(path_text)
    return folder.end() if folder else 0, len(path_text)


def _is_personal(account: str) -> bool:
    return not (
        len(account) < 2
        or account.rstrip("0123456789") in _GENERIC
        or account in _GENERIC
        or account.startswith(("your", "my-", "my_", "some", "default ", "all "))
        or account.endswith(("user", "username", "-bot", "-runner", "-agent"))
        or compiled(_FILE_NAME).fullmatch(account)
    )
