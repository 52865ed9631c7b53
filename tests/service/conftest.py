import pytest

from tests.scripted.identity_provider import CLIENT_ID, CLIENT_SECRET, identity_provider


@pytest.fixture
async def provider(env):
    async with identity_provider() as running:
        env(
            ROUNDTABLE_OIDC_ISSUER=running.issuer,
            ROUNDTABLE_OIDC_CLIENT_ID=CLIENT_ID,
            ROUNDTABLE_OIDC_CLIENT_SECRET=CLIENT_SECRET,
        )
        yield running
