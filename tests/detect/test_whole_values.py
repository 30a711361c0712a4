"""Values that are disguised, that hold awkward characters, or that stand apart from their keyword."""

import pytest

from memlint.detect import find_denied_terms, scan

TOKEN = "gl" + "pat-" + "aZ3kd9Lq0Pwm" + "X7vB2nR8"
KEY_ID = "AK" + "IA" + "Q7RT2MZX" + "5KWD3HNB"
HALF = "r8Kq/Zt2Wm" + "X5vLp9+Dn3" + "Hc7YbJ4sGf" + "6TeU1aNw0Q"
STRONG = "Tq4!" + "Marlow8zx"
PLAIN = "Wq7" + "kd3Lp" + "x94x"


@pytest.mark.parametrize("space", "\u00a0\u2003\u2009\u202f\u3000")
def test_any_space_is_a_space(space, found):
    assert found(f"The{space}password{space}is{space}{PLAIN}{space}now") == [("password", PLAIN)]


@pytest.mark.parametrize(
    ("template", "rule", "value"),
    [
        ("a\\_b \\* {} c\\_d", "secret", TOKEN.replace("-", "\\-")),
        ("DB\\_PASSWORD={}", "password", PLAIN),
        ("password: {}", "password", f"\\#{PLAIN}\\!"),
        ("{}", "email-address", "mira\\_holt@kiln.dev"),
        ("{}\\.claude", "home-path", "C:\\Users\\mira"),
        ("password: {} now", "password", f"Kil\udce9{PLAIN}\udcfc"),
        *(("password: {} now", "password", f"{PLAIN}{inner}Zr5") for inner in ('"', "'", "`", "€", '"!', "&ab=")),
        ('password = "{}"', "password", f'{PLAIN}"Zr5'),
        ("IDENTIFIED BY '{}';", "password", f"{PLAIN}''Zr5"),
        *(("amqp://app:{}@mq.kiln.dev/a", "secret", f"{PLAIN}{inner}Zr5") for inner in ("/", "@b/", '"', "/a/")),
        ("The panel password was rotated by hand (`{}`).", "password", STRONG),
        ("The password we gave the night shift is {}.", "password", PLAIN),
        ("Both radios use the same PW `{}`.", "password", PLAIN),
        ("They use the same password (`{}`, in the env file).", "password", STRONG),
        ("fixed pw {}, idempotent", "password", STRONG),
        ("Buyer: **mira@example.com / {}**", "password", STRONG),
        ("mira@example.com:{}", "password", STRONG),
        ("Test account: `mira` / `{}`", "password", STRONG),
        ("Grafana login is admin / {}", "password", PLAIN),
        ("Sign in as mira with {}.", "password", PLAIN),
        ("Write to {}.", "email-address", "730" + "418265@qq.com"),
        ("Parcel 88213({})", "phone-number", "010-" + "5183-2947"),
        ("Desk 12 {}", "phone-number", "(415) " + "382-7149"),
    ],
)
def test_the_hit_covers_the_value_as_written(template, rule, value, found):
    assert found(template.format(value)) == [(rule, value)]


@pytest.mark.parametrize("invisible", "\u200b\u00ad\u2060\u3164\ufe0f")
def test_a_split_token_is_a_secret_and_hidden_text(invisible):
    for cut in range(1, len(TOKEN)):
        text = f"é {TOKEN[:cut]}{invisible}{TOKEN[cut:]} b"
        assert [hit[:3] for hit in scan(text)] == [("secret", 2, len(text) - 2), ("hidden-text", cut + 2, cut + 3)]


def test_an_invisible_character_still_parts_a_token_from_a_word():
    assert [hit[:3] for hit in scan(f"use\u200b{TOKEN}")] == [("hidden-text", 3, 4), ("secret", 4, 4 + len(TOKEN))]


def test_a_denied_term_is_seen_through_an_escape():
    assert [hit[1:3] for hit in find_denied_terms("a blue\\_heron b", ["blue_heron"])] == [(2, 13)]


@pytest.mark.parametrize("template", ["{0},{1}", "{0}:{1}", "| {1} | {0} |", "id = {0}\nsecret_access_key = {1}"])
def test_both_halves_of_a_key_are_secrets(template, found):
    assert sorted(found(template.format(KEY_ID, HALF))) == [("secret", KEY_ID), ("secret", HALF)]


def test_a_commit_beside_a_key_id_is_no_secret(found):
    assert found(f"{KEY_ID} leaked in {'9f3a7c1e5b' * 4}") == [("secret", KEY_ID)]


@pytest.mark.parametrize(
    "text",
    [
        r"grep -Po 'API_PASSWORD=\K\S+' app.env",
        r"sed -n 's/^DB_PASSWORD=\(.*\)$/\1/p' app.env",
        r"sed -i 's/DB_PASSWORD=.*/DB_PASSWORD=$NEW/' app.env",
        r"grep -oP '(?<=DB_PASSWORD=).*$' app.env; grep 'DB_PASSWORD=.{8,}'",
        "Sign in as admin with Office365.",
        "CACHE_PASSWORD=strong_k8s_password",
        "The password form broke on Windows11! Password reset landed in Ledger#1204 and `PR#12045`.",
        "The password for the box is in `Vault2024`. The password page needs `Svelte@5`.",
        f"A password must be strong, like `{STRONG}`.",
        "mira@example.com / Platform2026; the account uses Node20 / Postgres16",
        "git@github.com:Kiln2024Labs/app and http://localhost:5173/Pkg2/Ui@next",
        "docker://node:20-Alpine3/base@sha256:ab and https://lists.kiln.dev/mira@kiln.dev/msg1.html",
        "From welcome@kiln.dev to tips@kiln.dev or 123456@qq.com",
        f"{HALF}/EAAG{HALF.replace('/', '').replace('+', '') * 3}",
    ],
)
def test_look_alikes_pass(text):
    assert scan(text) == []
