import re
import threading

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st

from roundtable.gateway.router import Router
from roundtable.settings import load_settings
from roundtable.tokens import CACHE_FILE, Tokenizer, estimate_tokens
from tests.support.site import eventually

TEXT = "One token a byte. <|endoftext|>"


@pytest.fixture
def download(monkeypatch):
    """Stands in for tiktoken's download, and hangs until it is set."""
    arrived = threading.Event()
    arrived.asked = threading.Event()

    def get_encoding(name):
        arrived.asked.set()
        arrived.wait()
        ranks = {bytes([byte]): byte for byte in range(256)}
        return tiktoken.Encoding(
            name, pat_str=r"[\s\S]", mergeable_ranks=ranks, special_tokens={"<|endoftext|>": 256}
        )

    monkeypatch.setattr(tiktoken, "get_encoding", get_encoding)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    yield arrived
    arrived.set()


async def test_the_estimate_serves_until_the_encoding_has_loaded(download, tmp_path):
    tokenizer = Tokenizer()
    tokenizer.load(tmp_path, may_download=True)
    await eventually(download.asked.is_set)

    assert tokenizer.count(TEXT) == estimate_tokens(TEXT) < len(TEXT)
    download.set()
    await eventually(lambda: tokenizer.count(TEXT) == len(TEXT))
    assert tokenizer.count("x" * 10_000) == 10_000


@pytest.mark.parametrize(
    ("text", "real"),
    [
        ("A job can be enqueued in the same transaction as the data that it needs.", 17),
        ("def total(prices: list[int]) -> int:\n    return sum(p for p in prices if p > 0)\n", 25),
        ('{"id": 1042, "tags": ["a", "b"], "ok": true}', 21),
        ("1\t0\t7\t3\t9\n2\t5\t5\t0\t1\n", 20),
        ("1 0 7 3 9 2 5 5 0 1", 19),
        ("1042.57,2026-03-14,99812\n", 15),
        ("9bFlIkpYt5HfavHYMD5hzcS7hsPRxCcQPDRMQYnrLx571dR+RG/OwqPYEXN4", 40),
        ("1b cc ce a6 96 76 2e 61 16 c6 e9 c9 2d 99 bf 35 8c 2e 07 18", 41),
        ("CTCGTGCTGACAGATGTGGTTGCGTTTCTTAGGCGTTGTGTACTCTCTCGCGCTTGAGAA", 31),
        ("🎉🪶🧪🦩🛰️", 14),
        ("Очередь лучше перенести в основную базу данных.", 13),
        ("कतार को मुख्य डेटाबेस में ले जाना बेहतर है।", 13),
        ("每天大约有三万个任务需要处理。", 10),
        ("這個佇列應該遷移到主要資料庫。", 16),
        ("キューはデータベースに移すべきです。", 14),
        ("ወረፋውን ወደ ዋናው የመረጃ ቋት ማዛወር ይሻላል።", 56),
        ("Kolejkę należy przenieść do głównej bazy.", 15),
    ],
)
def test_the_estimate_is_not_below_the_real_count(text, real):
    """`real` is what o200k_base gave."""
    assert real <= estimate_tokens(text) <= real * 2.2


async def test_without_a_hosted_provider_only_a_copy_on_disk_is_loaded(download, tmp_path):
    Tokenizer().load(tmp_path, may_download=False)
    assert "tiktoken" not in [thread.name for thread in threading.enumerate()]

    (tmp_path / "tiktoken").mkdir()
    (tmp_path / "tiktoken" / CACHE_FILE).touch()
    Tokenizer().load(tmp_path, may_download=False)
    await eventually(download.asked.is_set)


@pytest.mark.parametrize(
    ("host", "hosted"),
    [
        *((host, False) for host in ("localhost", "127.0.0.1", "[::1]", "192.168.1.9", "ollama")),
        ("gpu.local", False),
        ("llm.example.com", True),
    ],
)
async def test_only_a_provider_on_the_internet_is_hosted(env, host, hosted):
    env(ROUNDTABLE_GATEWAY_URL=f"http://{host}:8080/v1")
    # It calls nobody until it is asked for its models.
    router = Router(load_settings())
    await router.aclose()

    assert router.has_hosted_provider == hosted


SURCHARGES = {
    r"[!-/:-@\[-`{-~\t\n]": 0.6,
    r"[0-9]": 0.1,
    r" ?[0-9](?![0-9])| (?=[0-9])": 0.75,
    r"[A-Za-z0-9+/]{24,}": 0.3,
    "é": 1.0,
    "я": 0.25,
    "中": 0.95,
    "[😀\ud83d]": 2.2,
}


@given(st.lists(st.sampled_from([*"ads.c7 +/~\t\n\ré中я😀\ud83d", "42", "Ab3" * 7])).map("".join))
def test_the_estimate_charges_each_kind_of_character_as_its_pattern_says(text):
    more = sum(cost * len("".join(re.findall(kind, text))) for kind, cost in SURCHARGES.items())

    assert abs(estimate_tokens(text) - (len(text) / 3.5 + more)) < 0.501
