"""Recall on made-up secrets, beside kingfisher.

    python benchmarks/recall.py [--kingfisher PATH] [--each 6] [--seed 1]

Each sample is generated here and written into a note of its own. A scanner finds it when it reports anything in that
note. The templates describe whole tokens and import nothing from the format table, but this project wrote both.
"""

import argparse
import base64
import json
import random
import re
import string
import subprocess
import tempfile
import uuid
import zlib
from collections import Counter
from pathlib import Path

from memlint.detect import scan

BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
ALPHABETS = {
    "a": BASE62,
    "b": BASE62 + "+/",
    "u": BASE62 + "-_",
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "d": "123456789",
    "l": string.digits + string.ascii_lowercase,
    "C": string.digits + string.ascii_uppercase,
    "B": string.ascii_uppercase + "234567",
    "c": string.ascii_letters,
    "z": "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L",
}

# `{a36}` is 36 characters of alphabet `a`; see `expand` for the named parts. «…» marks the secret within its context.
TOKENS = {
    "Model providers": """
        sk-ant-api03-{u93}AA sk-ant-admin01-{u93}AA sk-ant-oat01-{u93}AA sk-ant-sid01-{u93}AA
        sk-proj-{u74}T3BlbkFJ{u74} sk-svcacct-{u74}T3BlbkFJ{u74} sk-admin-{u58}T3BlbkFJ{u58} sk-{a20}T3BlbkFJ{a20}
        sk-{h32} sk-or-v1-{h64} gsk_{a52} xai-{a80} pplx-{a48} hf_{c34} r8_{a37} csk-{l48} fw_{a24} tgp_v1_{u43}
        nvapi-{u64} ABSKQmVkcm9ja0FQSUtleS{b109}= lsv2_pt_{h32}_{h10} sk-lf-{uuid} wandb_v1_{a27}_{a49}
        pcsk_{a6}_{a63} tvly-dev-{a32} fc-{h32} jina_{h32}{u28} sk_{h48} llx-{a48} e2b_{h40}
    """,
    "Code hosts and CI": """
        ghp_{crc} gho_{crc} ghu_{crc} ghs_{crc} ghr_{a76} github_pat_11{a20}_{a59} ghs_{d7}_{jwt}
        glpat-{u20} glpat-{u34}.01.{l9} gloas-{h64} gldt-{u20} glrt-{u20} GR1348941{u20} glcbt-{d2}_{u20} glptt-{h40}
        glft-{u20} glimt-{l25} glagent-{u50} glwt-{u20} glsoat-{u20} glffct-{u20} _gitlab_session=«{h32}»
        ATBB{a24}{H8} BBDC-{a44} ATATT3xFfGF0{u171}={H8} CCIPAT_{a22}_{h40} bkua_{h40} sgp_{h16}_{h40} squ_{h40}
        pat.{u22}.{h24}.{a20} API-{C12}7{C16} ico-{a32}
    """,
    "Clouds and hosting": """
        AKIA{B16} ASIA{B16} IQoJb3JpZ2luX2Vj{b400} AIzaSy{u33} GOCSPX-{u28} ya29.a0{u160} 1//0g{u98}
        AccountName=ledger;AccountKey=«{b86}==» SharedAccessKeyName=send;SharedAccessKey=«{b43}=»
        https://ledger.blob.core.windows.net/a?sv=2024-11-04&sp=r&sig=«{a43}%3D» LTAI5t{a18} AKID{a32} dop_v1_{h64}
        cfut_{a40}{h8} v1.0-{h24}-{h146} HRKU-AA{u58} vcp_{a56} vercel_blob_rw_{a16}_{a30} nfp_{a36} fo1_{u43}
        fm2_{b300} rnd_{a28} ddp_{a36} pul-{h40} tskey-auth-k{a10}CNTRL-{a32} sha256~{u43} dapi{h32}
        {a3}8Q~{u34} {a52}JQQJ99BCACYeBjFXJ3w3AAABACOG{a4} tk-us-{u48} ABIA{B7}5Q{B7} sm_pat_{a16}
    """,
    "Package registries": """
        npm_{crc} pypi-AgEIcHlwaS5vcmc{u150} rubygems_{h48} cio{a32} oy2{l43} dckr_pat_{u27} CLOJARS_{h60} AKCp{a69}
        cmVmdGtuOjAx{a52} jsrp_{a35}
    """,
    "Payments and commerce": """
        sk_live_51{a97} sk_test_51{a97} rk_live_51{a97} whsec_{a32} sq0atp-{u22} sq0csp-{u43}
        access_token$production${l16}${h32} access-production-{uuid} pdl_live_apikey_{l26}_{a22}_{a3} FLWSECK-{h32}-X
        APP_USR-{d16}-{d6}-{h32}-{d9} polar_oat_{a43} shpat_{h32} shpss_{h32} shippo_live_{h40} EZAK{a54}
        duffel_live_{u43} EAAAl{u58}{a1}
    """,
    "Chat and mail": """
        xoxb-{d13}-{d13}-{a24} xoxp-{d13}-{d13}-{d13}-{h32} xapp-1-A{C10}-{d13}-{h64} xoxe-1-{a146}
        MT{a24}.G{u5}.{u38} {d10}:AA{u33} SG.{u22}.{u43} key-{h32} xkeysib-{h64}-{a16} re_{a8}_{a24} mlsn.{h64} SK{h32}
        {h32}-us14 EAAG{a180}
    """,
    "Webhooks": """
        https://hooks.slack.com/services/«T{C10}/B{C10}/{a24}» https://discord.com/api/webhooks/«{d19}/{u68}»
        https://kiln.webhook.office.com/webhookb2/«{uuid}@{uuid}/IncomingWebhook/{h32}/{uuid}»
        https://open.feishu.cn/open-apis/bot/v2/hook/«{uuid}» https://oapi.dingtalk.com/robot/send?access_token=«{h64}»
        https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=«{uuid}» https://maker.ifttt.com/use/«{u22}»
    """,
    "Monitoring": """
        sntryu_{h64} sntrys_eyJpYXQiO{b130}_{b43} glc_eyJvIjoi{b120}== glsa_{a32}_{h8} eyJrIjoi{a88}== NRAK-{C27}
        NRII-{u32} dt0c01.{B24}.{B64} hcaik_{l58} phx_{a47} xaat-{uuid} pylf_v1_us_{a44}
    """,
    "Databases": """
        sbp_{h40} sb_secret_{u22}_{u8} pscale_pw_{u43} pscale_tkn_{u43} napi_{l64} mdb_sa_sk_{u40} AVNS_{u19}
        CCDB1_{a22}_{a40} AstraCS:{c24}:{h64} xau_{a33} pat{a14}.{h64} 4b1d{a38}
    """,
    "Secret managers": """
        hvs.CAES{u91} hvb.AAAAAQ{u130} dp.st.prd.{a43} dp.pt.{a43} ops_eyJ{a300} A3-{C6}-{C6}-{C5}-{C5}-{C5}-{C5}
        0.{uuid}.{a30}:{b22}== st.{uuid}.{h32}.{h32} AGE-SECRET-KEY-1{z58} {a14}.atlasv1.{a67}
    """,
    "Other services and standards": """
        {jwt} ntn_{d11}{a35} secret_{a43} lin_api_{a40} figd_{u40} PMAK-{h24}-{h34} pat-na1-{uuid} CFPAT-{u43}
        sl.{u140} sk.eyJ1Ijoi{a60}.{u22} apify_api_{a36} pnu_{a36} tfp_{a44}_{a14} p8e-{a32} rdme_{l70}
        fio-u-{u64} s-s4t2ud-{h64} {a6}_{a29}_mmk sc_{a20}.{a4}.acc-{l12}.{a64}
    """,
}
OTHERS = {
    "Private keys, URLs and headers": (
        "{pem}",
        "postgresql://ledger:{a18}@db.kilnworks.net:5432/ledger",
        "mongodb+srv:/" + "/ledger:{a16}@main.k3f9a.mongodb.net/",
        "https://mira:{password}@git.kilnworks.net/ledger.git",
        "Authorization: Bearer {a40}",
        "Authorization: Basic {basic}",
    ),
    "Keys with no prefix, named": (
        "AWS_SECRET_ACCESS_KEY={b40}",
        "DD_API_KEY={h32}",
        "TWILIO_AUTH_TOKEN={h32}",
        "COHERE_API_KEY={a40}",
        "client_secret: {u32}",
        "MISTRAL_API_KEY={a32}",
    ),
    "Keys with no prefix, unnamed": ("{b40}", "{h32}", "{a32}", "{uuid}"),
    "Passwords": (
        "DB_PASSWORD={password}",
        'password = "{password}"',
        "- **Password:** {password}",
        "The admin password is {password} until Friday.",
        "mysql -u ledger -p{password}",
        "| User | Password |\n|---|---|\n| mira | {password} |",
        "数据库密码是{password}",
        "Das Passwort lautet {password}.",
        "Sign in as mira with {password}.",
    ),
}
NOTES = ("Staging uses `{}` since the move.\n", "## Access\n\n- {}\n", "```\n{}\n```\n")


def expand(template: str, rng: random.Random) -> str:
    def noise(alphabet: str, length: int) -> str:
        return "".join(rng.choices(ALPHABETS[alphabet], k=length))

    def encoded(value: object) -> str:
        return base64.urlsafe_b64encode(json.dumps(value, separators=(",", ":")).encode()).decode().rstrip("=")

    def part(match: re.Match[str]) -> str:
        match match[1]:
            case "uuid":
                return str(uuid.UUID(int=rng.getrandbits(128), version=4))
            case "crc":  # GitHub and npm end a token with its CRC-32 in base 62, which kingfisher checks
                body = noise("a", 30)
                return body + "".join(BASE62[zlib.crc32(body.encode()) // 62**i % 62] for i in range(5, -1, -1))
            case "jwt":
                claims = {"sub": noise("a", 12), "exp": 4_000_000_000}
                return f"{encoded({'alg': 'HS256', 'typ': 'JWT'})}.{encoded(claims)}.{noise('u', 43)}"
            case "pem":
                key = base64.b64encode(bytes.fromhex("302e020100300506032b657004220420") + rng.randbytes(32)).decode()
                return "\n".join(("", "-----BEGIN PRIVATE" + " KEY-----", key, "-----END PRIVATE" + " KEY-----", ""))
            case "basic":
                return base64.b64encode(f"mira:{noise('a', 14)}".encode()).decode()
            case "password":
                word = rng.choice(("Juniper", "Harbour", "Kestrel")) + noise("d", 3) + "!"
                return rng.choice((word, noise("a", 11) + noise("d", 1)))
            case name:
                return noise(name[0], int(name[1:]))

    return re.sub(r"\{(\w+)\}", part, template)


def kingfisher_finds(program: str, notes: list[str]) -> set[int]:
    """The numbers of the notes in which kingfisher reports something."""
    with tempfile.TemporaryDirectory() as folder:
        for number, note in enumerate(notes):
            Path(folder, f"{number}.md").write_text(note, encoding="utf-8")
        command = [program, "scan", folder, "--no-validate", "--no-update-check", "--no-dedup", "--format", "jsonl"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 200):  # 200 means findings
        raise SystemExit(f"kingfisher failed:\n{result.stderr}")
    records = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
    return {int(Path(record["finding"]["path"]).stem) for record in records if "finding" in record}


def main() -> None:
    parser = argparse.ArgumentParser(description="Recall on made-up secrets.")
    parser.add_argument("--kingfisher", metavar="PATH", help="also run this kingfisher, with live validation off")
    parser.add_argument("--each", type=int, default=6, help="samples of each template")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    groups = {group: tuple(listing.split()) for group, listing in TOKENS.items()} | OTHERS
    samples = [
        (group, template, NOTES[turn % len(NOTES)].format(re.sub("[«»]", "", expand(template, rng))))
        for group, templates in groups.items()
        for template in templates
        for turn in range(options.each)
    ]
    notes = [note for _, _, note in samples]
    found = {"memlint": {number for number, note in enumerate(notes) if scan(note)}}
    if options.kingfisher:
        found["kingfisher"] = kingfisher_finds(options.kingfisher, notes)

    print(f"| Group | Samples | {' | '.join(found)} |\n|---|{'--:|' * (len(found) + 1)}")
    for title, members in [*((group, {group}) for group in groups), ("All", set(groups))]:
        numbers = {number for number, sample in enumerate(samples) if sample[0] in members}
        shares = (f"{len(hits & numbers)} ({len(hits & numbers) / len(numbers):.0%})" for hits in found.values())
        print(f"| {title} | {len(numbers)} | {' | '.join(shares)} |")
    print("\nMissed by memlint:")
    missed = Counter(sample[1] for number, sample in enumerate(samples) if number not in found["memlint"])
    for template, count in missed.items():
        print(f"  {count} of {options.each}: {template!r}")


if __name__ == "__main__":
    main()
