import pytest

WINDOW = 16_000


@pytest.fixture
def narrow(gateway):
    """Every model reads 16,000 tokens."""
    for listed in gateway.listing["data"]:
        listed["context_length"] = WINDOW
    return WINDOW
