import pytest

from memlint.detect import scan

VALUES = ["Wq7" + "kd3Lp" + "x94x", "Juniper" + "284!", "kiln" + "2291", "t#9v" + "&Lq2$e"]
KEY = "q8Zr" + "T2mK" + "v7Lw" + "9dXc" + "4HnB"


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize(
    "template",
    [
        "password: {}",
        "export DB_PASSWORD={}\n",
        "SMTP_PASS={}",
        'adminPassword = "{}";',
        'password: str = "{}"',
        '{{"password": "{}", "port": 5432}}',
        '"{{\\"password\\": \\"{}\\"}}"',
        '"host: db\\npassword: {}\\nport: 1"',
        "Server=db;Password={};Pooling=true",
        "- **Password:** `{}`",
        "- **Password**: **{}**",
        "- Password (staging): {}",
        "(password: {})",
        "The admin password is {} for now.",
        "The password for the staging box is {}.",
        "We changed the password to `{}`.",
        "Sign in with password {}, then wait.",
        "Login: mira / {}",
        "user: mira, pass: {}",
        "<password>{}</password>",
        "Senha padrão: {}",
        "user/password: mira/{}",
        "| User | Password |\n|---|---|\n| mira | {} |\n| noor | see the vault |",
        "User | **Password**\n:-- | --:\nmira | `{}`",
        "| Field | Value |\n|---|---|\n| Password | {} |",
        "deploy --password {} --force",
        "deploy --db-password={}",
        "mysql -u root -p{} ledger",
        "sshpass -p '{}' ssh box",
        "redis-cli -h cache -a {}",
        "docker login -u mira -p {}",
        *("unzip -P {} a.zip", "zip -rP {} a.zip out", "7z x -p{} a.7z", "rar a -hp{} a.rar", "sqlcmd -U sa -P {}"),
        *("openssl enc -d -k {} -in a", "openssl rsa -passin pass:{}", "ldapsearch -x -w {}", "ssh-keygen -N '{}'"),
        *("keytool -list -storepass {}", "plink -pw {} box", "smbclient //box/a -U mira%{}", "lftp -u mira,{} box"),
        *('"args": ["--password", "{}"]', "args:\n  - --password\n  - {}", "deploy --password \\\n  {} --force"),
        *('["sshpass","-p","{}"]', "run(['mysql', '-p{}', 'ledger'])", '[\n  "unzip",\n  "-P",\n  "{}"\n]'),
        *('"command": "redis-cli",\n"args": ["-a", "{}"]', "unzip -P{} a.zip", "sqlcmd -P'{}'"),
        *("- name: DB_PASSWORD\n  value: {}", '<add key="Password" value="{}"/>'),
        "curl -s \\\n  -" + "u mira:{} https://kiln.dev",
        "curl --us" + 'er "mira:{}" https://kiln.dev',
        "CREATE USER mira IDENTIFIED BY '{}';",
        "数据库密码是{}，请勿外传",
        "密码：{}",
        "パスワードは「{}」です",
        "관리자 비밀번호는 {}입니다",
        "La contraseña es {}.",
        "A senha do banco é {}.",
        "Das Passwort lautet {}.",
        "Datenbankkennwort: {}",
        "Le mot de passe est « {} ».",
        "Mot de passe : {}",
        "Пароль от базы: {}",
    ],
)
def test_a_stated_password_is_found_whole(template, value, found):
    assert found(template.format(value)) == [("password", value)]


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("DB_PASSWORD={}", "marmalade"),
        ("The password is `{}`.", "marmalade"),
        ('passphrase: "{}"', "amber kiln otter lantern"),
        ("password: {}", KEY * 20),
        ("The door PIN is {}.", "7391"),
        ("비밀번호 {}", "739154"),
        ("API_KEY={}", KEY),
        ("The API key is {}.", KEY),
        ("token: {}", KEY),
        ("run --token {}", KEY),
        ("run -token {}", KEY),
        ("run --token \\\n  {}", KEY),
        ('"args": ["--token", "{}"]', KEY),
        ('"args": [\n  "--api-key",\n  "{}"\n]', KEY),
        ("args:\n  - '--token'\n  - '{}'", KEY),
        ('{{\n  "name": "API_KEY",\n  "value": "{}"\n}}', KEY),
        ("| Service | Token |\n|---|---|\n| ledger | {} |", KEY),
        ("client_secret: {}", "9f3a7c1e" + "5b20d846" + "e7a1903c" + "44bd62f8"),
        ("JWT_SECRET={}", VALUES[1]),
        ("密钥：{}", KEY),
    ],
)
def test_words_numbers_and_keys_count_where_the_context_is_clear(template, value, found):
    assert found(template.format(value)) == [("password", value)]


@pytest.mark.parametrize(
    "value",
    """
    string required Optional[str] z.string().min(8) $DB_PASS ${DB_PASS} {{password}} <password> %DB_PASS% ******** xxxx
    your-password-here changeme postgres password123 123456 os.environ["PW"] process.env.DB_PASSWORD2 req.body.password
    base64.b64decode(blob) DB_PASSWORD_V2 /run/secrets/db1 ./keys/db1.txt op://vault/db1/password argon2id AES-256-GCM
    bcrypt@5.1.0 1Password 8-64 12+ 4096 2026-03-04 v1.2.3 [A-Za-z0-9]{8,} [REDACTED] hashedPassword None
    """.split(),  # noqa: SIM905
)
@pytest.mark.parametrize("template", ["password: {}", "The password is {}.", "| Password | {} |"])
def test_stand_ins_pass(template, value):
    assert scan(template.format(value)) == []


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens: 4096, token: string, tokens: 1200000",
        "The password is stored in the vault. Password reset is step-2-login.",
        "The password is `hashed`; `password`: `bigint`",
        'input("Password: ").strip() + " done"',
        '{"password": "Passwort eingeben", "pwd": "パスワード入力2"}',
        "PASS: test_login_2 and tests pass: 1204/1204",
        "PWD=/srv/app2 password_min_length=123457 password_file: db2creds",
        "| Reset password | Sprint12 |\n| Password | AUTH-1204 |",
        "The password is SHA256(salt+pw); the GPIO pin is 1023",
        "PASS: gas/elf/common3a\nSecond pass: Phase2Cleanup\n1Password: Employee2 vault",
        "Reset password: a1b2c3d, secret: LedgerSecretV2, 'password' => 'required|min:8'",
        "pin: v4.2.1, and we pin 2291 of them",
        "connect(password=secret_value, token=self.token)",
        f"next_page_token: {KEY}, public_key: {KEY}, key: {KEY}",
        "arn:aws:secretsmanager:eu-west-1:1:secret:Ledger-" + "a9Bc2D",
        "private_key: ed25519.Ed25519PrivateKey",
        "docker run --name mysql -p3306:3306 mysql; mysql -u root -p ledger; mkdir -p out2024",
        "zip the logs, then grep -P kiln2291; gzip -k kiln2291; openssl rsa -key kiln2291; unzip -p kiln2291",
        "unzip -P $ZIP_PASS a.zip; ssh-keygen -N '' -f id2291; openssl enc -kfile kiln2291; 7z x -p a.7z",
        'add_argument("--password", "-p", help="2fa4you"); ["--password", "--retry2x"]; ["--token", "${TOKEN}"]',
        '["mysql", "-p", "ledger2291"]\n["unzip", "-p", "kiln2291"]\n["mkdir", "-p", "kiln2291"]',
        "- --password\n- --sha256sum\n\n- name: DB_PASSWORD\n  valueFrom: kiln2291",
        "curl -u $USER:$TOKEN https://kiln.dev",
        "[credentials]: https://kiln.dev/docs/step2",
        "| Name | Password |\n|---|---|\n| mira | required |\n\n| a | b |\n|---|---|\n| c | kiln2291 |",
        "Queue password: `sed -n 2p conf/queue | tr -d x`",
        '- `PUT /pilots/resetPassword` — @Guarded("crew")',
        "|密码|varchar(64)|not_null1|",
        "密码使用 BCrypt 加密，密码长度为 8 位",
    ],
)
def test_look_alikes_pass(text):
    assert scan(text) == []
