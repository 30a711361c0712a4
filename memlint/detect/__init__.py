"""Detectors for text that must not be published: text in, hits out, no I/O."""

from memlint.detect.command_passwords import find_command_passwords
from memlint.detect.denied_terms import find_denied_terms
from memlint.detect.emails import find_email_addresses
from memlint.detect.hidden_text import find_hidden_text
from memlint.detect.hit import Hit, without_overlaps
from memlint.detect.home_paths import find_home_paths, home_account
from memlint.detect.http_credentials import find_http_credentials
from memlint.detect.ip_addresses import find_ip_addresses
from memlint.detect.logins import find_login_pairs
from memlint.detect.numbers import find_personal_numbers
from memlint.detect.passwords import find_passwords
from memlint.detect.plain_view import PlainView
from memlint.detect.private_keys import find_private_keys
from memlint.detect.search import Text
from memlint.detect.tokens import find_tokens

__all__ = ["Hit", "find_denied_terms", "find_ip_addresses", "home_account", "scan"]

# Most specific first: where two hits overlap, the earlier detector names the cause.
_DETECTORS = (
    find_private_keys,
    find_tokens,
    find_http_credentials,
    find_command_passwords,
    find_passwords,
    find_login_pairs,
    find_email_addresses,
    find_personal_numbers,
    find_home_paths,
)


def scan(text: str, written: Text | None = None) -> list[Hit]:
    """Every secret, password, piece of personal data and hidden run in `text`, by position.

    Hits never overlap, except that a hidden run may lie inside another hit. `written` is `Text(text)`, if at hand.
    """
    view = PlainView(text)
    plain = written if written and view.chars == text else Text(view.chars)
    hits = view.in_original([hit for detector in _DETECTORS for hit in detector(plain)], text)
    if view.joins_words:
        written = written or Text(text)
        hits += [hit for detector in _DETECTORS for hit in detector(written)]
    hits = without_overlaps(hits)
    if view.invisible_runs:
        hits = sorted(hits + find_hidden_text(text, view.invisible_runs, hits), key=lambda hit: hit.start)
    return hits
