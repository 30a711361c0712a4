"""Detectors for text that must not be published: text in, hits out, no I/O."""

from memlint.detect.command_passwords import find_command_passwords
from memlint.detect.denied_terms import find_denied_terms
from memlint.detect.emails import find_email_addresses
from memlint.detect.hidden_text import find_hidden_text
from memlint.detect.hit import Hit, without_overlaps
from memlint.detect.home_paths import find_home_paths, home_account
from memlint.detect.http_credentials import find_http_credentials
from memlint.detect.ip_addresses import find_ip_addresses
from memlint.detect.numbers import find_personal_numbers
from memlint.detect.passwords import find_passwords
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
    find_email_addresses,
    find_personal_numbers,
    find_home_paths,
    find_hidden_text,
)


def scan(text: str) -> list[Hit]:
    """Every secret, password, piece of personal data and hidden run in `text`, by position and never overlapping."""
    prepared = Text(text)
    hits: list[Hit] = []
    for detector in _DETECTORS:
        hits += detector(prepared)
    return without_overlaps(hits)
