import random
from importlib import import_module

import pytest
from stdnum import iban, luhn
from stdnum.kr import rrn

from memlint.detect import find_ip_addresses, home_account, scan
from memlint.detect.personal_ids import SCHEMES

CARD = "453971" + "038264915" + luhn.calc_check_digit("453971038264915")
GROUPED_CARD = " ".join(CARD[i : i + 4] for i in range(0, 16, 4))
IBAN = "DE" + iban.calc_check_digits("DE00500105177391826450") + "500105177391826450"
NAMED_NUMBERS = {
    "luhn": ("Visa", "4539############"),
    "us.ssn": ("SSN", "4########"),
    "br.cpf": ("CPF", "###########"),
    "es.dni": ("DNI", "########A"),
    "es.nie": ("NIE", "Y#######K"),
    "cn.ric": ("身份证", "36042619870314####"),
    "kr.rrn": ("주민등록번호", "8703141######"),
    "jp.in_": ("マイナンバー", "#### #### ####"),
    "fr.nir": ("NIR", "2 87 03 75 ### ### ##"),
    "de.idnr": ("Steuer-ID", "## ### ### ###"),
    "ru.inn": ("ИНН", "############"),
    "ca.sin": ("SIN", "1##-###-###"),
    "gb.nhs": ("NHS number", "### ### ####"),
    "in_.aadhaar": ("Aadhaar", "#### #### ####"),
    "nl.bsn": ("BSN", "#########"),
    "pl.pesel": ("PESEL", "870314#####"),
    "se.personnummer": ("Personnummer", "870314-####"),
}


@pytest.mark.parametrize("address", ["mira.okafor@okaforbakery.net", "noor+ci@gmail.com", "JO_LEE@mail.kiln.co.uk"])
@pytest.mark.parametrize("template", ["Ask {}.", "<{}>", "[m](mailto:{})", "联系{}即可", '"a\\n{}"', "_{}_", "d/{}.md"])
def test_email_addresses(template, address, found):
    assert found(template.format(address)) == [("email-address", address)]


@pytest.mark.parametrize(
    "text",
    [
        "mira@example.com mira@kiln.test mira@box.local you@kiln.dev john.doe@kiln.dev",
        "noreply@kiln.dev 41+mira@users.noreply.github.com support@kiln.dev kiln-dev@kiln.org",
        "siteadmin@kiln.dev mira_4_test@kiln.dev claude@kiln.dev",
        "git@github.com:o/r pkg@1.2.3 icon@2x.png actions/checkout@v4.x left@right.transpose() getty@tty1.service",
        "ssh -i key.pem mira@kiln.dev; scp a mira@kiln.dev:/srv; ssh://mira@kiln.dev",
        "Append `+label@kiln.dev`, as in <inbox>+run7@kiln.dev or {login}+retry@kiln.dev",
        "probe_1700000421@kiln.dev load-1700000421337@kiln.dev buyer@kiln.dev student2@kiln.dev",
        "@mira@mastodon.social and ledger@kiln.iam.gserviceaccount.com",
    ],
)
def test_addresses_that_are_not_a_persons(text):
    assert scan(text) == []


@pytest.mark.parametrize("address", ["mira@kiln.dev", "mira+run_1700000421@kiln.dev", "mira_1987@kiln.dev"])
def test_a_persons_address_on_an_added_line_of_a_diff(address, found):
    assert found(f"@@\n+{address}") == [("email-address", address)]


@pytest.mark.parametrize(
    ("template", "number"),
    [
        ("Call {}.", "+44 20 7946 0958"),
        ("Mira ({}) knows", "+44 (0)20 7946 0958"),
        ("{} (9 to 5)", "+33 1 99 00 12 34"),
        ("sms:{}", "+14155550132"),
        ("Desk: {}", "(415) 555-0132"),
        ("Desk: {}", "415-555-0132"),
        ("Mira ({})", "415.555.0132"),
        ("Her phone number is {}.", "4155550132"),
        ("Tel.: {}", "030 23125 417"),
        ("手机号：{}", "13917204658"),
        ("연락 {}", "010-4827-1936"),
    ],
)
def test_phone_numbers(template, number, found):
    assert found(template.format(number)) == [("phone-number", number)]


@pytest.mark.parametrize(
    ("template", "number"),
    [
        ("Use {} 12/29", GROUPED_CARD),
        ("Card number: {}.", CARD),
        ("Pay {} EUR", iban.format(IBAN)),
        ("`{}`", IBAN),
        ("Filed as {}.", "412-" + "73-5918"),
        ("SSN {}", "412" + "735918"),
        ("{}", "390.533" + ".447-05"),
        ("DNI: {}", "5436" + "2315K"),
        ("身份证{}", "360426" + "199101010071"),
        ("{}", "971013-101990" + rrn.calc_check_digit("971013101990")),
    ],
)
def test_personal_ids(template, number, found):
    assert found(template.format(number)) == [("personal-id", number)]


@pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.label)
def test_every_scheme_counts_after_its_keyword(scheme):
    keyword, shape = NAMED_NUMBERS[scheme.validator]
    validator = import_module(f"stdnum.{scheme.validator}")
    rng = random.Random(1)
    numbers = ("".join(rng.choice("0123456789") if c == "#" else c for c in shape) for _ in range(10_000))
    number = next(filter(validator.is_valid, numbers))
    assert [hit.label for hit in scan(f"{keyword}: {number}")] == [scheme.label]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04 10:15:00 +0100, call 2026-03-04 10, 20260304101500, 1767225600123",
        "run 4155550132, id 13917204658, +1204 -3391, 1.2.3+4155550132, +37.7749295",
        "phone=9876543210, tel: 98765-43210, sms:+919876543210",
        "+1 000 000 0000, 123-456-7890, 100-200-3000, 256-512-1024, API call 2147483647, mobile 1920 1080 60",
        "card 4242 4242 4242 4242, card 4111111111111111, DE89 3704 0044 0532 0130 00, 123-45-6789, 078-05-1120",
        f"trace {CARD}, 0.{CARD}, 51AA {GROUPED_CARD} 51AB, 1000 {GROUPED_CARD}",
        f"card {CARD[:-1]}{(int(CARD[-1]) + 1) % 10}, {IBAN[:-1]}1",
    ],
)
def test_numbers_that_are_not_personal(text):
    assert scan(text) == []


@pytest.mark.parametrize(
    "folder",
    [
        "/Users/",
        "/home/",
        "C:\\Users\\",
        "C:\\\\Users\\\\",
        "C:/Users/",
        "/mnt/c/Users/",
        "-Users-",
        "-home-",
        "C--Users-",
    ],
)
@pytest.mark.parametrize("template", ["Run `{}`.", "in {}.", "路径{}下", "file://{}/a", '"x\\n{}"'])
def test_home_paths(template, folder, found):
    assert found(template.format(folder + "jo")) == [("home-path", folder + "jo")]
    assert home_account(folder + "jo") == (len(folder), len(folder) + 2)
    assert scan(template.format(folder + "user")) == []


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("~/.claude/projects/-Users-mira-src-app/memory", "-Users-mira"),
        ("/home/mira.okafor/src", "/home/mira.okafor"),
        ("C:\\Users\\Mira Okafor\\src", "C:\\Users\\Mira Okafor"),
        ("C:\\Users\\小明\\src", "C:\\Users\\小明"),
    ],
)
def test_where_an_account_name_ends(text, path, found):
    assert found(text) == [("home-path", path)]


@pytest.mark.parametrize(
    "text",
    [
        "/home/runner/work /Users/Shared /home/linuxbrew/.linuxbrew /Users/yourname C:\\Users\\RUNNER~1",
        "/home/$USER /Users/<name> /home/[a-z]+ /Users/*/src /home/{user} C:\\Users\\%USERNAME%",
        "https://kiln.dev/home/news src/pages/home/hero GET /Users/mira /users/mira /home/index.html smart-home-hub",
    ],
)
def test_paths_that_name_nobody(text):
    assert scan(text) == []


@pytest.mark.parametrize("address", ["81.2.69.160", "2a02:6b8:b010::7"])
@pytest.mark.parametrize("template", ["The box is {}.", "http://[{}]:80/", "地址{}", "HOST={}"])
def test_public_ip_addresses(template, address):
    text = template.format(address)
    assert [(hit.rule, text[hit.start : hit.end]) for hit in find_ip_addresses(text)] == [("ip-address", address)]


def test_other_addresses_and_versions_pass():
    text = (
        "10.0.0.7 127.0.0.1 192.168.1.20 100.64.3.2 203.0.113.9 224.0.0.251 8.8.8.8 2001:db8::1 fe80::1 ::1 999.1.1.1 "
        "version 81.2.69.160, v81.2.69.160, 1.2.3.4, 81.2.69.160.5, lib==81.2.69.160, Chrome/120.0.0.0, 2026:10:15"
    )
    assert find_ip_addresses(text) == []
