"""Find literal passwords and keys by the keyword that introduces them."""

from memlint.detect.hit import Hit
from memlint.detect.keywords import find_keywords
from memlint.detect.search import Text


def find_passwords(text: Text) -> list[Hit]:
    keywords = find_keywords(text)
    if not keywords:
        return []
    # Most notes have no keyword, and a commit hook should not pay for loading the rest.
    from memlint.detect.statements import find_in_statements
    from memlint.detect.tables import find_in_tables

    return find_in_statements(text, keywords) + find_in_tables(text, keywords)
