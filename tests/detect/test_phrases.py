import pytest

from memlint.detect.phrases import find_phrases


@pytest.mark.parametrize(
    ("phrase", "marked"),
    [
        ("npm install", "Run `«npm install»`, «NPM  Install» or «npm\u00a0install»."),
        ("npm install", "Run pnpm install, npm installer or npm-install."),
        ("npm install", "- Run «npm\n  install».\n\n> Run «npm\n> install»."),
        ("npm install", "We left npm\n\nInstall pnpm.\n> npm\n>\n> install"),
        ("TODO", "«TODO»: _«todo»_, __«TODO»__, «TODO»-list, «TO\u200bDO», todos, MY_TODO, TODO_LIST"),
        ("C++", "«C++», («c++») and «C\\+\\+»; not C, C+ or ObjC++"),
        ("--force", "`push «--force»` «--force»=1; not --force-with-lease, --forced or force"),
        ("push -f", "git «push -f»; not push -fu or push -f-x"),
        ("-f", "rm «-f», not --f or self-f"),
        (".env", "«.env», app/«.env»; not process.env or .envrc"),
        ("console.log(", "«console.log(»x), not consoleXlog(x)"),
        ("黑名单", "不要用«黑名单»这个词，«黑\n名单»也不行"),
        ("npm install", "请运行«npm install»命令"),
        ("블랙 리스트", "«블랙\n리스트»를"),
        ("don't", "«Don’t», «don't», dont"),
        ("don’t", "«don't»"),
        ("café", "«CAFÉ», «cafe\u0301», cafés, cafe"),
    ],
)
def test_whole_words_match_however_they_are_typed(phrase, marked):
    text = marked.replace("«", "").replace("»", "")
    for start, end, _ in reversed(find_phrases(text, [phrase])):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert text == marked


def test_a_phrase_inside_a_longer_one_gives_way_to_it():
    found = find_phrases("npm install -g, then npm", ["npm", "install -g", "npm install", "NPM"])
    assert found == [(0, 11, "npm install"), (4, 14, "install -g"), (21, 24, "npm")]
