"""The table of self-identifying secret formats. Publishable keys are left out on purpose."""

from typing import NamedTuple

ALNUM = "[A-Za-z0-9]"
B64 = "[A-Za-z0-9+/]"
B64URL = "[A-Za-z0-9_-]"
HEX = "[0-9a-fA-F]"
LOWER36 = "[a-z0-9]"
UPPER36 = "[A-Z0-9]"
WORD = "[A-Za-z0-9_]"
UUID = f"{HEX}{{8}}(?:-{HEX}{{4}}){{3}}-{HEX}{{12}}"

ALNUM_TAIL = f"{ALNUM}*"
B64_TAIL = f"{B64}*={{0,2}}"
B64URL_TAIL = f"{B64URL}*={{0,2}}"
# Further dotted parts, but not a file extension.
DOTTED_TAIL = rf"{B64URL}*+(?:\.(?:[0-9]{{2}}(?=\.)|{B64URL}{{7,}}+))*+={{0,2}}"
URL_TAIL = rf"{B64URL}*+(?:[/%]{B64URL}++)*+"


class Format(NamedTuple):
    """One kind of token: a prefix, then `body`, then as much of `tail` as follows.

    When `body` has a group, the secret starts there and what comes before is only context.
    """

    label: str
    prefixes: str  # literal and case-sensitive, separated by spaces
    body: str  # the shortest body that proves the kind; bounded, so that a failed match is cheap
    tail: str = ALNUM_TAIL
    lead: str = ""  # for a token whose mark is in its middle: the part before the mark, of fixed length


def _alnum(label: str, prefixes: str, length: int) -> Format:
    return Format(label, prefixes, f"{ALNUM}{{{length}}}")


def _hex(label: str, prefixes: str, length: int) -> Format:
    return Format(label, prefixes, f"{HEX}{{{length}}}")


def _word(label: str, prefixes: str, length: int) -> Format:
    return Format(label, prefixes, f"{WORD}{{{length}}}", f"{WORD}*")


def _base64(label: str, prefixes: str, length: int) -> Format:
    return Format(label, prefixes, f"{B64}{{{length}}}", B64_TAIL)


def _base64url(label: str, prefixes: str, length: int) -> Format:
    return Format(label, prefixes, f"{B64URL}{{{length}}}", B64URL_TAIL)


def _dotted(label: str, prefixes: str, length: int) -> Format:
    return Format(label, prefixes, f"{B64URL}{{{length}}}", DOTTED_TAIL)


def _uuid(label: str, prefixes: str) -> Format:
    return Format(label, prefixes, UUID)


_JWT_REST = rf"{B64URL}{{7,1000}}+\.eyJ{B64URL}{{4,20000}}+\.{B64URL}{{20}}"
_ENTRA = "[A-Za-z0-9_.~-]"
_ENTRA_TAIL = r"(?:(?!\.md\b)\.*+[A-Za-z0-9_~-])*+"
# For a short prefix that also turns up inside encoded images: no base64 leads up to it, and no zero bytes follow.
_NOT_IN_A_BLOB = rf"(?<!{B64}{{24}}[+/\n]...)(?<!{B64}{{24}}[+/\n]....)(?!{B64}{{0,60}}AAAA)"
_TWO_DIGITS = " ".join(str(number) for number in range(10, 100))

FORMATS: dict[str, tuple[Format, ...]] = {
    "Model providers": (
        _base64url("Anthropic API key", "sk-ant-api03- sk-ant-api02- sk-ant-api01-", 32),
        _base64url("Anthropic admin key", "sk-ant-admin01-", 32),
        _base64url("Anthropic OAuth token", "sk-ant-oat01- sk-ant-ort01-", 32),
        _base64url("Anthropic credential", "sk-ant-", 40),
        _base64url("OpenAI project key", "sk-proj-", 32),
        _base64url("OpenAI service account key", "sk-svcacct-", 32),
        _base64url("OpenAI admin key", "sk-admin-", 32),
        _alnum("OpenAI-style API key", "sk- sk-None-", 32),
        _hex("OpenRouter API key", "sk-or-v1-", 64),
        _alnum("Groq API key", "gsk_", 48),
        _alnum("xAI API key", "xai-", 70),
        _alnum("Perplexity API key", "pplx-", 40),
        _alnum("Hugging Face token", "hf_ hf_oauth_ api_org_", 34),
        _alnum("Replicate API token", "r8_", 37),
        _alnum("Cerebras API key", "csk-", 40),
        _alnum("Fireworks API key", "fw_", 22),
        _base64url("Together AI API key", "tgp_v1_", 40),
        _base64url("NVIDIA API key", "nvapi-", 56),
        _base64("Amazon Bedrock API key", "ABSKQmVkcm9ja0FQSUtleS bedrock-api-key-", 40),
        Format("LangSmith API key", "lsv2_pt_ lsv2_sk_", f"{HEX}{{32}}_{HEX}{{10}}"),
        _uuid("Langfuse secret key", "sk-lf-"),
        _word("Weights & Biases API key", "wandb_v1_", 60),
        _word("Pinecone API key", "pcsk_", 50),
        _alnum("Tavily API key", "tvly- tvly-dev- tvly-prod-", 32),
        _hex("Firecrawl API key", "fc-", 32),
        _base64url("Jina API key", "jina_", 56),
        _hex("ElevenLabs API key", "sk_", 48),
        _base64url("LlamaCloud API key", "llx-", 44),
        _hex("E2B API key", "e2b_ sk_e2b_", 40),
    ),
    "Code hosts and CI": (
        _alnum("GitHub personal access token", "ghp_", 30),
        _word("GitHub fine-grained personal access token", "github_pat_", 50),
        _alnum("GitHub OAuth token", "gho_", 30),
        _alnum("GitHub App user token", "ghu_", 30),
        _alnum("GitHub App installation token", "ghs_", 30),
        Format("GitHub App stateless installation token", "ghs_", f"[0-9]{{1,12}}_eyJ{_JWT_REST}", B64URL_TAIL),
        _alnum("GitHub App refresh token", "ghr_", 30),
        _dotted("GitLab access token", "glpat-", 20),
        _dotted("GitLab OAuth application secret", "gloas-", 20),
        _dotted("GitLab deploy token", "gldt-", 20),
        _dotted("GitLab runner authentication token", "glrt- glrtr-", 20),
        _base64url("GitLab runner registration token", "GR1348941", 20),
        _dotted("GitLab CI/CD job token", "glcbt-", 20),
        _dotted("GitLab pipeline trigger token", "glptt-", 20),
        _dotted("GitLab feed token", "glft-", 20),
        _dotted("GitLab incoming mail token", "glimt-", 20),
        _dotted("GitLab agent for Kubernetes token", "glagent-", 20),
        _dotted("GitLab workspace token", "glwt-", 20),
        _dotted("GitLab SCIM token", "glsoat-", 20),
        _dotted("GitLab feature flags client token", "glffct-", 20),
        Format("GitLab session cookie", "gitlab_session=", f"({HEX}{{32}})"),
        _alnum("Bitbucket app password", "ATBB", 28),
        _base64url("Bitbucket Data Center token", "BBDC-", 32),
        Format("Atlassian API token", "ATATT3 ATCTT3", f"{B64URL}{{100}}", "[A-Za-z0-9_=-]*"),
        Format("CircleCI token", "CCIPAT_ CCIPRJ_", f"{ALNUM}{{20,24}}_{HEX}{{40}}"),
        _dotted("Buildkite token", "bkua_ bkaa_ bkaj_ bkar_ bkct_ bkpt_ bkpat_ bkps_", 38),
        Format("Sourcegraph token", "sgp_", f"(?:{HEX}{{16}}_|local_)?{HEX}{{40}}"),
        Format("Harness token", "pat. sat.", rf"{B64URL}{{22}}\.{ALNUM}{{24}}\.{ALNUM}{{20}}"),
        Format("Octopus Deploy API key", "API-", f"(?=[A-Z]{{0,25}}[0-9]){UPPER36}{{26}}"),
        _alnum("Infracost API key", "ico-", 32),
        _hex("SonarQube token", "squ_ sqp_ sqa_", 40),
    ),
    "Clouds and hosting": (
        Format("AWS access key ID", "AKIA", f"{UPPER36}{{16}}"),
        Format("AWS temporary access key ID", "ASIA", f"(?![A-Z]{{17}}){UPPER36}{{16}}"),
        _base64("AWS session token", "IQoJb3JpZ2lu FwoGZXIvYXdz", 100),
        _base64url("Google API key", "AIza", 35),
        _base64url("Google OAuth client secret", "GOCSPX-", 28),
        _dotted("Google OAuth access token", "ya29. ya29.c.", 40),
        _base64url("Google OAuth refresh token", "1//0", 40),
        Format("Azure service key", "JQQJ99", f"{B64}{{26}}", B64_TAIL, lead=f"{B64}{{52}}"),
        Format("Microsoft Entra client secret", "7Q~ 8Q~", f"{_ENTRA}{{31}}", _ENTRA_TAIL, lead=f"{_ENTRA}{{3}}"),
        Format("Azure storage account key", "AccountKey=", f"({B64}{{86}})", B64_TAIL),
        Format("Azure shared access key", "SharedAccessKey=", f"({B64}{{43}})", B64_TAIL),
        Format("Azure shared access signature", "sig=", r"([A-Za-z0-9%+/]{43,90}?(?:%3[Dd]|=))"),
        Format("Alibaba Cloud access key ID", "LTAI", f"{ALNUM}{{16,20}}"),
        _alnum("Tencent Cloud secret ID", "AKID", 32),
        _hex("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", 64),
        _alnum("Cloudflare API token", "cfut_ cfat_ cfk_", 40),
        Format("Cloudflare Origin CA key", "v1.0-", f"{HEX}{{24}}-{HEX}{{100}}"),
        _base64url("Heroku API token", "HRKU-", 36),
        _alnum("Vercel token", "vcp_ vci_ vca_ vcr_ vck_", 40),
        Format("Vercel Blob token", "vercel_blob_rw_", f"{ALNUM}{{12,20}}_{ALNUM}{{24}}"),
        _alnum("Netlify token", "nfp_ nfc_ nfo_ nfu_ nfb_", 36),
        _base64url("Fly.io access token", "fo1_", 40),
        _base64("Fly.io macaroon", "fm1r_ fm1a_ fm2_", 80),
        _alnum("Render API key", "rnd_", 26),
        _alnum("Deno Deploy token", "ddp_ ddo_", 36),
        _hex("Pulumi access token", "pul-", 40),
        Format(
            "Tailscale key",
            "tskey-auth- tskey-api- tskey-client- tskey-scim- tskey-webhook-",
            f"{ALNUM}{{6,24}}-{ALNUM}{{20}}",
        ),
        _base64url("Scalingo API token", "tk-us-", 48),
        Format("AWS service credential ID", "ABIA ACCA", f"(?![A-Z]{{16}})(?!{HEX}{{16}}){UPPER36}{{16}}(?!{ALNUM})"),
        _alnum("SettleMint token", "sm_pat_ sm_aat_ sm_sat_", 16),
        _base64url("OpenShift token", "sha256~", 43),
        Format("Databricks token", "dapi dose", f"{HEX}{{32}}", f"{ALNUM}*(?:-[0-9](?![0-9]))?"),
    ),
    "Package registries": (
        _alnum("npm access token", "npm_", 36),
        _base64url("PyPI API token", "pypi-AgE", 50),
        _hex("RubyGems API key", "rubygems_", 48),
        Format("crates.io API token", "cio", f"(?=[a-z]{{0,31}}[A-Z0-9]){ALNUM}{{32}}(?![A-Za-z0-9+/=])"),
        Format("NuGet API key", "oy2", f"{LOWER36}{{43}}"),
        _base64url("Docker Hub access token", "dckr_pat_ dckr_oat_", 27),
        _hex("Clojars deploy token", "CLOJARS_", 60),
        _alnum("JFrog API key", "AKCp", 64),
        _alnum("JFrog reference token", "cmVmdGtuOj", 50),
        _alnum("JSR token", "jsrp_ jsrw_ jsrd_", 30),
    ),
    "Payments and commerce": (
        _alnum("Stripe secret key", "sk_live_ sk_prod_ sk_org_live_ sk_org_", 24),
        _alnum("Stripe test secret key", "sk_test_ rk_test_", 24),
        _alnum("Stripe restricted key", "rk_live_ rk_prod_", 24),
        _base64("Webhook signing secret", "whsec_", 32),
        _base64url("Square access token", "sq0atp-", 22),
        Format("Square OAuth token", "EAAA", f"{_NOT_IN_A_BLOB}{B64URL}{{60}}(?![A-Za-z0-9+/=])", B64URL_TAIL),
        _base64url("Square application secret", "sq0csp- sandbox-sq0csb-", 43),
        Format("Braintree access token", "access_token$production$", rf"{LOWER36}{{16}}\${HEX}{{32}}"),
        _uuid("Plaid access token", "access-production- access-development-"),
        _word("Paddle API key", "pdl_live_apikey_ pdl_sdbx_apikey_", 50),
        Format("Flutterwave secret key", "FLWSECK- FLWSECK_TEST-", f"{HEX}{{32}}", "[A-Za-z0-9-]*"),
        Format("Mercado Pago access token", "APP_USR-", f"[0-9]{{10,20}}-[0-9]{{6}}-{HEX}{{32}}-[0-9]{{6}}"),
        _alnum("Polar access token", "polar_oat_ polar_pat_", 40),
        _hex("Shopify access token", "shpat_ shpca_ shppa_", 32),
        _hex("Shopify app secret", "shpss_", 32),
        _hex("Shippo API token", "shippo_live_ shippo_test_", 40),
        _alnum("EasyPost API key", "EZAK EZTK", 54),
        _base64url("Duffel access token", "duffel_live_ duffel_test_", 43),
    ),
    "Chat and mail": (
        Format("Slack bot token", "xoxb-", f"(?:[0-9]{{6,16}}-){{1,3}}{ALNUM}{{20}}"),
        Format("Slack user token", "xoxp- xoxc- xoxs- xoxa- xoxr-", f"(?:[0-9]{{1,16}}-){{1,4}}{ALNUM}{{20}}"),
        Format("Slack app-level token", "xapp-", f"[0-9]-{UPPER36}{{8,14}}-[0-9]{{8,16}}-{ALNUM}{{32}}"),
        Format("Slack rotating token", "xoxe- xoxe.xoxb- xoxe.xoxp-", f"[0-9]-{ALNUM}{{60}}"),
        Format(
            "Discord bot token",
            "MT Mj Mz ND NT Nj Nz OD OT",
            rf"{ALNUM}{{22,26}}\.{B64URL}{{6}}\.{B64URL}{{27}}",
            B64URL_TAIL,
        ),
        Format("Telegram bot token", f"{_TWO_DIGITS} bot", f"[0-9]{{6,12}}:AA{B64URL}{{32}}", B64URL_TAIL),
        Format("SendGrid API key", "SG.", rf"{B64URL}{{20,24}}\.{B64URL}{{40}}", B64URL_TAIL),
        Format("Mailgun API key", "key-", f"(?<!cache.key-)(?<!potency.key-){HEX}{{32}}(?!{HEX})"),
        Format("Mailchimp API key", "-us", "[0-9]{1,2}(?![A-Za-z0-9])", lead="[0-9a-f]{32}"),
        Format("Brevo key", "xkeysib- xsmtpsib-", f"{HEX}{{64}}-{ALNUM}{{16}}"),
        Format("Resend API key", "re_", f"{ALNUM}{{8}}_{ALNUM}{{24}}"),
        _hex("MailerSend API token", "mlsn.", 60),
        Format("Facebook access token", "EAA", f"{_NOT_IN_A_BLOB}{ALNUM}{{90}}"),
        _hex("Twilio API key", "SK", 32),
    ),
    "Webhooks": (
        Format(
            "Slack webhook",
            "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/",
            f"([TE]{UPPER36}{{7,13}}/(?:{UPPER36}{{8,20}}/){{1,2}}{ALNUM}{{20}})",
        ),
        Format(
            "Discord webhook",
            "discord.com/api/webhooks/ discordapp.com/api/webhooks/",
            f"([0-9]{{17,20}}/{B64URL}{{60}})",
            B64URL_TAIL,
        ),
        Format(
            "Microsoft Teams webhook",
            "webhook.office.com/webhookb2/ outlook.office.com/webhook/",
            f"({UUID}@{UUID}/IncomingWebhook/{HEX}{{32}})",
            URL_TAIL,
        ),
        Format(
            "Feishu webhook",
            "open.feishu.cn/open-apis/bot/v2/hook/ open.larksuite.com/open-apis/bot/v2/hook/",
            f"({UUID})",
        ),
        Format("DingTalk webhook", "oapi.dingtalk.com/robot/send?access_token=", f"({HEX}{{64}})"),
        Format("WeCom webhook", "qyapi.weixin.qq.com/cgi-bin/webhook/send?key=", f"({UUID})"),
        Format(
            "IFTTT webhook",
            "maker.ifttt.com/",
            rf"(?:use|trigger/[\w-]{{1,60}}/(?:json/)?with/key)/({B64URL}{{22}})",
            B64URL_TAIL,
        ),
    ),
    "Monitoring": (
        _hex("Sentry user token", "sntryu_ sntrya_ sntryi_", 64),
        Format("Sentry organization token", "sntrys_eyJ", f"{B64}{{40}}", "[A-Za-z0-9+/=_]*"),
        _base64("Grafana Cloud token", "glc_", 32),
        Format("Grafana service account token", "glsa_", f"{ALNUM}{{32}}_{HEX}{{8}}"),
        _base64("Grafana API key", "eyJrIjoi", 50),
        Format("New Relic user key", "NRAK-", f"{UPPER36}{{27}}"),
        _base64url("New Relic Insights key", "NRII- NRIQ-", 32),
        Format("Dynatrace token", "dt0c01. dt0s01. dt0s02. dt0s16.", rf"{UPPER36}{{8,24}}\.{UPPER36}{{64}}"),
        _alnum("Honeycomb ingest key", "hcaik_ hcxik_ hcbik_", 58),
        _alnum("PostHog personal API key", "phx_ phs_", 40),
        _uuid("Axiom token", "xaat- xapt-"),
        Format("Logfire token", "pylf_v1_", f"[a-z]{{2,8}}_{ALNUM}{{40}}"),
    ),
    "Databases": (
        _hex("Supabase access token", "sbp_ sbp_oauth_ sbp_v0_", 40),
        _base64url("Supabase secret key", "sb_secret_", 28),
        _dotted("PlanetScale password", "pscale_pw_", 32),
        _dotted("PlanetScale token", "pscale_tkn_ pscale_oauth_", 32),
        _alnum("Neon API key", "napi_", 56),
        _base64url("MongoDB Atlas service account secret", "mdb_sa_sk_", 36),
        _base64url("Aiven service password", "AVNS_", 16),
        Format("CockroachDB Cloud API key", "CCDB1_", f"{ALNUM}{{20,24}}_{ALNUM}{{36}}"),
        Format("Astra DB token", "AstraCS:", f"{ALNUM}{{24}}:{HEX}{{64}}"),
        Format("ClickHouse Cloud API secret", "4b1d", f"(?!{HEX}{{36}}){ALNUM}{{38}}(?![A-Za-z0-9+/=])"),
        _alnum("Xata API key", "xau_", 32),
        Format("Airtable personal access token", "pat", rf"{ALNUM}{{14}}\.{HEX}{{64}}"),
    ),
    "Secret managers": (
        _base64url("Vault service token", "hvs.", 24),
        _base64url("Vault batch or recovery token", "hvb. hvr.", 24),
        Format("Doppler service token", "dp.st.", rf"(?:[a-z0-9_-]{{2,35}}\.)?{ALNUM}{{40}}"),
        _alnum("Doppler token", "dp.pt. dp.ct. dp.sa. dp.said. dp.scim. dp.audit.", 40),
        Format("1Password service account token", "ops_eyJ", f"{B64URL}{{60}}", "[A-Za-z0-9+/_-]*={0,2}"),
        Format("1Password Secret Key", "A3-", f"{UPPER36}{{6}}-{UPPER36}{{6}}-?{UPPER36}{{5}}(?:-{UPPER36}{{5}}){{3}}"),
        Format("Bitwarden access token", "0.", rf"{UUID}\.{ALNUM}{{30}}:{B64}{{22}}", B64_TAIL),
        Format("Infisical service token", "st.", rf"{UUID}\.{HEX}{{32}}", DOTTED_TAIL),
        Format("age secret key", "AGE-SECRET-KEY-1", f"{UPPER36}{{58}}"),
        Format("HCP Terraform token", ".atlasv1.", f"{B64URL}{{60}}", B64URL_TAIL, lead=f"{ALNUM}{{14}}"),
    ),
    "Other services and standards": (
        Format("JSON Web Token", "eyJ", _JWT_REST, B64URL_TAIL),
        _alnum("Notion token", "ntn_", 44),
        Format("Notion legacy token", "secret_", f"{ALNUM}{{43}}"),
        _alnum("Linear token", "lin_api_ lin_oauth_", 40),
        _base64url("Figma token", "figd_ figu_", 38),
        Format("Postman API key", "PMAK-", f"{HEX}{{24}}-{HEX}{{34}}"),
        _uuid("HubSpot private app token", "pat-na1- pat-na2- pat-eu1-"),
        _base64url("Contentful management token", "CFPAT-", 40),
        _base64url("Dropbox access token", "sl. sl.u.", 120),
        Format("Mapbox secret token", "sk.eyJ", rf"{B64URL}{{20,400}}+\.{B64URL}{{20}}", B64URL_TAIL),
        _alnum("Apify API token", "apify_api_", 36),
        _alnum("Prefect API key", "pnu_ pnb_", 36),
        _base64url("Adobe client secret", "p8e-", 32),
        _alnum("ReadMe API key", "rdme_", 70),
        _base64url("Frame.io token", "fio-u-", 64),
        _hex("42 intranet client secret", "s-s4t2ud- s-s4t2af-", 64),
        Format("MaxMind licence key", "_mmk", f"(?!{ALNUM})", lead=f"{ALNUM}{{6}}_{ALNUM}{{29}}"),
        Format(
            "Authress access key",
            "sc_ ext_ scauth_ authress_",
            rf"{ALNUM}{{5,30}}\.{ALNUM}{{4,6}}\.acc[-_][a-z0-9-]{{10,32}}\.[A-Za-z0-9+/_-]{{30}}",
            "[A-Za-z0-9+/_-]*={0,2}",
        ),
        _word("Typeform token", "tfp_", 44),
    ),
}

# By the label of a key's id: the label and length of the secret that is issued with it.
SECRET_HALVES = {
    "AWS access key ID": ("AWS secret access key", 40),
    "AWS temporary access key ID": ("AWS secret access key", 40),
    "Alibaba Cloud access key ID": ("Alibaba Cloud access key secret", 30),
    "Tencent Cloud secret ID": ("Tencent Cloud secret key", 32),
    "Twilio API key": ("Twilio API secret", 32),
}

# Parts of tokens that vendors print in their documentation and that do not read as filler.
EXAMPLE_FRAGMENTS = (
    "4eC39HqLyjWDarjtT1",  # Stripe's API reference
    "BQokikJOvBiI2HlWgH4",
    "26PHem9AhJZvU623DfE",
    "16C7e42F292c6912E7710c8",  # GitHub's OAuth and App guides
    "1B4a2e77838347a7E420ce",
    "eyJzdWIiOiIxMjM0NTY3ODkwIi",  # jwt.io: the subject 1234567890
    "eyJpc3MiOiJqb2UiLA0K",  # RFC 7519
    "Eby8vdM02xNOcqFlqUwJPLl",  # Azure's storage emulator
    "C2y6yDjf5/R+ob0N8A7Cgv",  # Azure's Cosmos DB emulator
    "AAHdqTcvCH1vGWJxfSeofSAs",  # Telegram's bot guide
    "MfKQ9r8GKYqrTwjUPD8ILPZ",  # Svix's verification guide
    "pc3MiOiJzdXBhYmFzZS1kZW1vIi",  # Supabase's local stack
    "ImlzcyI6ICJzdXBhYmFzZS1kZW1vIi",
    # Supabase's anonymous key is a JWT meant for browsers: `"role":"anon"` at each base64 alignment.
    "InJvbGUiOiJhbm9uI",
    "Jyb2xlIjoiYW5vbi",
    "icm9sZSI6ImFub24i",
)
