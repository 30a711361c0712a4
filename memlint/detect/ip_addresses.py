"""Find public IP addresses."""

from memlint.detect.hit import Hit
from memlint.detect.search import Text, words
from memlint.patterns import compiled

_V4 = r"(?<![0-9A-Za-z.+])(?<![A-Za-z]-)[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?![0-9A-Za-z]|\.[0-9A-Za-z]|-[A-Za-z])"
# Public unicast addresses all lie in 2000::/3.
_V6 = (
    r"(?<![0-9A-Za-z:])[23][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){1,6}:(?:[0-9A-Fa-f]{1,4}|(?<=::))"
    r"(?![0-9A-Za-z]|:[0-9A-Fa-f])"
)
_WELL_KNOWN = words("""
    1.1.1.1 1.0.0.1 1.1.1.2 1.1.1.3 8.8.8.8 8.8.4.4 9.9.9.9 149.112.112.112 208.67.222.222 208.67.220.220 4.2.2.2
    94.140.14.14 94.140.15.15 114.114.114.114 223.5.5.5 223.6.6.6 119.29.29.29 77.88.8.8 168.63.129.16 93.184.216.34
    123.123.123.123 11.22.33.44 12.34.56.78 2001:4860:4860::8888 2001:4860:4860::8844 2606:4700:4700::1111
    2606:4700:4700::1001 2620:fe::fe 2620:fe::9 2000::
""")
_VERSION_BEFORE = (
    r"(?i)(?:(?:version|\bver|\bv|release|build|firmware|kernel|driver|sdk|section|chapter|oid|§)[\W_]{0,5}"
    r"|[=~<>!]= ?|[\^~]|(?:chrome|firefox|safari|edge?)[/ ])$"
)


def find_ip_addresses(text: str) -> list[Hit]:
    """Public IPv4 and IPv6 addresses, apart from well-known resolvers and what reads as a version."""
    prepared = Text(text)
    return [
        Hit("ip-address", *address.span(), "public IP address")
        for address in compiled(f"(?=[0-9])(?:{_V4}|{_V6})").finditer(text)
        if _is_public(address[0]) and not _is_version(address[0], prepared.before(address.start(), 20))
    ]


def _is_public(candidate: str) -> bool:
    import ipaddress

    try:
        address = ipaddress.ip_address(candidate)
    except ValueError:
        return False
    return address.is_global and not address.is_multicast and str(address) not in _WELL_KNOWN


def _is_version(candidate: str, before: str) -> bool:
    if ":" in candidate:
        return False
    # Versions and section numbers keep every part small, which few addresses do.
    parts = [int(part) for part in candidate.split(".")]
    return max(parts) < 20 or parts[1:] == [0, 0, 0] or compiled(_VERSION_BEFORE).search(before) is not None
