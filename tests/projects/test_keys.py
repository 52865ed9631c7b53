"""Keys inside files are masked, and code is not."""

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from roundtable.projects.keys import mask_keys
from tests.support.projects import GITHUB_TOKEN

RANDOM = "q7Zr2LmX9vTb4KcW8nYd1HsP6fJg3AeU"
HEX = "9f86d081884c7d659a2feaa0c55ad015"
PEM = (
    ec.derive_private_key(3**150, ec.SECP256R1())
    .private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    .decode()
)


def masked(text):
    data, lines = mask_keys(text.encode())
    return data.decode(), lines


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("# see {} for CI", GITHUB_TOKEN),
        ("aws configure set {}", "AKIA" + "IOSFODNN7EXAMPLE"),
        ("Client('{}')", f"sk-proj-{RANDOM}"),
        ("stripe({})", f"sk_live_{RANDOM}"),
        ("cookie: {}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("curl -H 'Authorization: Bearer {}'", RANDOM),
        ("postgres://shop:{}@db.internal/shop", "tiger"),
        ("redis://:{}@cache", "p@ss!w0rd"),
        ('aws_secret_access_key = "{}"', "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
        ('{{"apiKey": "{}", "größe": 1}}', HEX),
        ("SECRET_KEY = '{}'", "(x$9f#k2%m!q@7z^w&4r*b8n-c=5v+j1)h3"),
        ('const token: string = "{}";', RANDOM),
        ("'password' => '{}',", "hunter2"),
        ('os.environ["API_KEY"] = "{}"', RANDOM),
        ('os.getenv("API_KEY", "{}")', RANDOM),
        ("<password>{}</password>", "Tr0ub4dor"),
        ("export SERVICE_TOKEN={}", RANDOM),
        ("  POSTGRES_PASSWORD: {}", "Summer2024!"),
        ("Server=db;Password={};Pooling=true", "Summer2024"),
        *(
            (line, RANDOM)
            for line in (
                *('api_key: str | None = "{}"', 'process.env.API_KEY || "{}"', "${{API_KEY:-{}}}"),
                *("API_KEY ?= {}", '#define API_KEY "{}"', "ENV API_KEY {}", "run --api-key {}"),
                *('setApiKey("{}")', '<string name="api_key">{}</string>', "pass: '{}'"),
                *('put("X-Api-Key", "{}")', "{{api_key: {}, a: 1}}", "https://{}@example.com"),
            )
        ),
        ("define('DB_PASSWORD', '{}');", "Summer2024"),
    ],
)
def test_a_key_is_masked_and_the_rest_of_its_line_is_kept(line, key):
    expected = f"one\n{line.format('[masked]')}\nthree\n"

    assert masked(f"one\n{line.format(key)}\nthree\n") == (expected, [2])
    assert masked(expected) == (expected, [])


@pytest.mark.parametrize(
    "lines", ['const apiKey =\n  "{}";', 'API_KEY = (\n    "{}"\n)', "- name: API_KEY\n  value: {}"]
)
def test_a_key_on_the_line_after_its_name_is_masked(lines):
    assert masked(lines.format(RANDOM)) == (lines.format("[masked]"), [2])


@pytest.mark.parametrize(
    "written",
    [
        PEM,
        "key: |\n" + "".join(f"  {line}\n" for line in PEM.splitlines()),
        '{"private_key": "' + PEM.replace("\n", "\\n") + '"}',
        "".join(f'pem.append("{line}\\n");\n' for line in PEM.splitlines()),
        "".join(PEM.splitlines(keepends=True)[:3]),
        PEM.replace("\n-----END", "\nZm9vYmFyMQ==\n-----END"),
    ],
    ids=["plain", "yaml", "json", "code", "cut-off", "short-last-line"],
)
def test_a_private_key_is_masked_and_lines_keep_their_numbers(written):
    text, lines = masked(f"{written}\nlast = 1\n")

    assert [line for line in PEM.splitlines()[1:-1] if line[:12] in text] == []
    assert "Zm9v" not in text
    assert text.split("\n").index("last = 1") == written.count("\n") + 1
    assert (len(lines), masked(text)[1]) == (1, [])


def test_the_code_between_hashes_after_a_lone_pem_header_is_kept():
    code = 'HEAD = "-----BEGIN PRIVATE KEY-----"\nA = "{0}"\ndef check(x): ...\nB = "{0}"\n'

    assert masked(code.format(HEX * 2))[0] == code.format("[masked]")


CODE = f"""
token = request.headers.get("Authorization")
password = form.password1
create_user(password=password2, api_key=settings.OAUTH2_API_KEY_V2)
private_key: x25519.X25519PrivateKey
__all__ = ["AsyncOAuth1Mixin", "AsyncOAuth2Mixin"]
TOKEN_URL = "https://example.com/oauth2/v4/token"
cache_key = "user_profile_settings_v2"
labels = {{"password": "Contraseña", "token": "ACCESS_TOKEN_EXPIRED"}}
password = "${{DB_PASSWORD_1}}"
secret = "/run/secrets/db1"
password: "^(?=.*[A-Z]).{{8,}}$"
url = f"postgres://{{user}}:{{password}}@db/shop" or "redis://[:password]@host"
import sk-learn-compatible-estimators
secret: Uint8Array;
password: Base64String;
log_in(user, password=b64password )
url = f"postgresql://{{user}}:{{quote(pw)}}@{{host}}"
open http://localhost:3000?email=a@b.com
uses: docker://alpine:3.18@sha256:{HEX}
"author_date": "2024-01-15T10:30:00+00:00"
tokenizer = "t5-v1_1-xxl-lm-100k-fp16"
password: "i18n.login.password"
{{"key": "name", "commit": "{HEX}"}}
api_key = load()
checksum = "{HEX}"
HEADER = "-----BEGIN PRIVATE KEY-----"
AbstractSingletonProxyFactoryBeanConfigurationAdapter.load()
FOOTER = "-----END PRIVATE KEY-----"
"""


def test_ordinary_code_is_left_as_it_is():
    assert masked(CODE) == (CODE, [])
