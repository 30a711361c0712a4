import base64

import pytest

from memlint.detect import scan

KEY = "q8Zr" + "T2mK" + "v7Lw" + "9dXc" + "4HnB"


def url(login, host="db.kilnworks.net"):
    return "postgres:/" + f"/{login}@{host}/ledger"


def basic(login):
    return base64.b64encode(login.encode()).decode()


@pytest.mark.parametrize("user", ["mira", "", "mira%40kilnworks.net"])
@pytest.mark.parametrize("password", [KEY, "marmalade", "Kiln@" + "2291", "a%2Fb" + "9Kq2z"])
def test_only_the_password_of_a_url_is_the_hit(user, password, found):
    assert found(f"Use `{url(f'{user}:{password}')}`.") == [("secret", password)]


@pytest.mark.parametrize(
    "text",
    [
        *(url(f"app:{value}") for value in ("password", "${DB_PASS}", "$PGPASSWORD", "<password>", "****", "{pw}")),
        url("ledger:ledger"),
        url("app:marmalade", "localhost"),
        url("mira.okafor"),
        "http://localhost:3000?from=git@github.com",
    ],
)
def test_urls_without_a_real_password_pass(text):
    assert scan(text) == []


@pytest.mark.parametrize(
    ("template", "credential"),
    [
        ('curl -H "Authorization: Bearer {}"', KEY),
        ('{{"authorization": "token {}"}}', KEY),
        ("headers['Authorization'] = '{}'", KEY),
        ("Send Bearer {}.", KEY),
        ("Proxy-Authorization: Basic {}", basic("mira:marmalade")),
        ("Authorization: Basic {}", basic(KEY + ":")),
    ],
)
def test_only_the_credential_of_a_header_is_the_hit(template, credential, found):
    assert found(template.format(credential)) == [("secret", credential)]


@pytest.mark.parametrize(
    "value", ["Bearer $TOKEN", "Bearer YOUR_ACCESS_TOKEN_HERE", "RoleBasedAccessControl", "Basic " + basic("user:pass")]
)
def test_headers_without_a_real_credential_pass(value):
    assert scan(f"Authorization: {value}") == []
