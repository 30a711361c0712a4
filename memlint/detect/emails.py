"""Find people's email addresses."""

from memlint.detect.hit import Hit
from memlint.detect.search import DIGITS, LOWER, UPPER, Text, words
from memlint.patterns import compiled

_LOCAL_CHARACTERS = DIGITS + LOWER + UPPER + "._%+-'äöüßáéíóúñçàèêôãõ"
# The address may be the name of a note, so `.md` can follow.
_DOMAIN = (
    r"@((?:[A-Za-z0-9][A-Za-z0-9-]{0,62}+\.){1,8}?(?:[a-z]{2,18}|[A-Z]{2,18}|Com))"
    r"(?![A-Za-z0-9@(]|(?!\.md\b)[-.][A-Za-z0-9])"
)
_ROLES = words("""
    git hg svn root admin administrator postmaster hostmaster webmaster abuse security support help helpdesk info
    contact contacts hello hi team sales billing accounts accounting finance legal privacy press media marketing office
    hr jobs careers dev devs developer developers devops ops engineering infra it oncall alerts alert notifications
    notification notify news newsletter feedback service services bot bots ci build builds action actions deploy release
    releases bug bugs issues mail mailer daemon system api app opensource oss community conduct coc maintainer
    maintainers owner list lists devel discuss announce users request subscribe unsubscribe orders enquiries inquiries
    partners compliance dpo licensing license staff board donate volunteer events reception contato contacto kontakt
    suporte soporte agent automation ubuntu ec2 postgres www packages packaging project core reports docs
    onboarding welcome invite invites invoice invoices receipts payments verify verification updates digest sender
    bounce bounces delivered tips newstips newsdesk newsroom editor editors editorial talent recruiting recruitment
    hiring care customercare customerservice success inbox outreach booking bookings reservations shop store monitoring
    dmarc noc sysadmin postbox general enquiry inquiry partnerships founders moderators status
    assistance assistenza assistencia asistencia atendimento atencion ajuda ayuda aiuto aide hilfe supporto destek pomoc
    contatti contatto contactos iletisim hola ola ciao bonjour hallo servicio servizio servico kundenservice
    ventas vendas vendite ventes vertrieb comercial commercial commerciale pedidos ordini commandes bestellung compras
    facturacion facturation faturamento fatture rechnung buchhaltung financeiro finanzas contabilidad cobranza
    administracion administrativo administration amministrazione verwaltung gerencia direccion secretaria segreteria
    privacidad privacidade datenschutz impressum reservas prenotazioni notificaciones notificacoes sistema equipo equipe
    analytics assistant communications operations reminders subscriptions research refunds returns
""")
_STAND_INS = words("""
    user username name email you your yourname youremail me my someone somebody test tester testing demo example sample
    foo bar baz xxx first last firstname lastname surname new old other another address johndoe janedoe octocat
    usuario nombre nome correo seu tu votre nom prenom vorname nachname
    customer buyer seller trader vendor merchant student teacher patient member guest viewer manager employee claude
""")
_NOBODYS_SURNAMES = words("doe bloggs mustermann musterfrau")
_EXAMPLE_DOMAINS = words("""
    example domain mydomain yourdomain company mycompany yourcompany your-company your-domain yoursite mysite myapp
    yourapp host hostname server somewhere test foo bar baz xxx noreply no-reply
""")
_SERVICE_DOMAINS = (
    "gserviceaccount.com",
    "googlegroups.com",
    "calendar.google.com",
    "sentry.io",
    "amazonaws.com",
    "openssh.com",
    "libssh.org",
    "whatsapp.net",
    "g.us",
)
# Any two letters may be a country. Longer endings are listed, since `obj@attr.name` has no end of look-alikes.
_GENERIC_ENDINGS = words("""
    com org net edu gov mil int info biz name pro dev app xyz tech cloud email mail online site store shop blog page
    studio design agency digital systems solutions software network company group team works world life live space
    club art law health finance capital ventures consulting media news academy school university church family social
    zone codes tools run rocks ninja guru one top vip link eus cat berlin london nyc tokyo asia coop aero museum wtf
""")
# An account or phone number as a mailbox, unless it counts upwards or repeats one digit.
_NUMBERED = r"[a-z]?(?!0?12345|([0-9])\1{4})[0-9]{5,11}(?:\+.*)?"
# A script makes an address unique with the Unix time, in seconds or milliseconds.
_TIME_STAMPED = r"[a-z][-_]1[6-9][0-9]{8}(?:[0-9]{3})?$"
_FILE_ENDINGS = words("md py js ts sh rb go so cs hs kt gz xz db mo el pm")
_NOT_AN_ADDRESS_AFTER = (
    r"(?:://[^\s/@?]*|@"  # the user of a URL, or a fediverse handle
    r"|\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id)(?: -\S+(?: [^\s-]\S*)?)* ['\"]?"
    r"|[`(>}\]*]\+"  # only the tag of a plus address
    r"|(?i:message-id|in-reply-to): *<?)$"
)


def find_email_addresses(text: Text) -> list[Hit]:
    if b"@" not in text.ascii:
        return []
    hits = []
    for at in text.matches(b"@"):
        if not text.chars[at - 1 : at].strip() or not (domain := compiled(_DOMAIN).match(text.chars, at)):
            continue
        before = text.before(at, 160)
        local = before[len(before.rstrip(_LOCAL_CHARACTERS)) :]
        if before[: -len(local)].endswith("\\") and local[:1] in "nrt":
            local, before = local[1:], local[1:]
        local = local.lstrip("._%+-'")
        if (
            0 < len(local) <= 64
            and _is_personal_mailbox(local.lower())
            and _is_real_domain(domain[1].lower())
            and not compiled(_NOT_AN_ADDRESS_AFTER).search(before[: -len(local)])
            # `host:path` is how scp and git name a remote.
            and not compiled(r":[\w~/]").match(text.chars, domain.end())
            # One step of a URL's path, as in the archive of a mailing list.
            and not (text.chars.startswith("/", domain.end()) and "://" in before.rpartition(" ")[2])
        ):
            hits.append(Hit("email-address", at - len(local), domain.end(), "email address"))
    return hits


def _is_personal_mailbox(local: str) -> bool:
    mailbox = local.partition("+")[0].rstrip(DIGITS)
    parts = compiled(r"[-_.]").split(mailbox)
    return not (
        (len(mailbox) < 2 and not compiled(_NUMBERED).fullmatch(local))
        or _STAND_INS.issuperset(part.rstrip(DIGITS) for part in parts)
        or (len(parts) > 1 and parts[-1] in _NOBODYS_SURNAMES)
        or ".." in local  # a range, as in `seat1..9@`
        or compiled(_TIME_STAMPED).search(local.partition("+")[0])
        or parts[-1] in _ROLES
        or parts[-1].endswith("admin")
        or "test" in parts
        or parts[0] in ("your", "bug", "support", "info", "help")
        or compiled(r"no[-_.]?reply|do[-_.]?not[-_.]?reply|^[0-9]{12}|[0-9a-f]{24}").search(local)
    )


def _is_real_domain(domain: str) -> bool:
    *labels, ending = domain.split(".")
    return (
        (ending in _GENERIC_ENDINGS or (len(ending) == 2 and ending not in _FILE_ENDINGS))
        and labels[-1] not in _EXAMPLE_DOMAINS
        and {"example", "noreply", "lists"}.isdisjoint(labels)
        and not domain.endswith(_SERVICE_DOMAINS)
        and not compiled(r"v?[0-9]{1,2}x?").fullmatch(labels[0])
    )
