import pytest

from roundtable.accounts.keys import Keyring
from roundtable.accounts.service import Accounts
from roundtable.settings import load_settings
from roundtable.storage.migrations import open_database
from tests.scripted.gateway import plain_reply
from tests.support.replicas import TAKEOVER_SECONDS, replicas
from tests.support.site import SECRET


@pytest.fixture
async def start(gateway, env):
    env(ROUNDTABLE_TAKEOVER_SECONDS=TAKEOVER_SECONDS)
    async with replicas() as start_one:
        yield start_one


@pytest.fixture
def on_postgres(postgres, env):
    env(DATABASE_URL=postgres.new_database(), ROUNDTABLE_SECRET_KEY=SECRET)


@pytest.fixture
def new_token():
    async def issue(email="someone@example.com"):
        settings = load_settings()
        async with open_database(settings) as database:
            accounts = await Accounts.open(database, Keyring(database, settings), settings)
            caller = await accounts.local_caller(email)
            return (await accounts.logins.issue_api_token(caller, "test")).token

    return issue


@pytest.fixture(autouse=True)
def numbered_replies(gateway):
    """A call that is made twice then gives two different turns."""

    def numbered(asked):
        reply = plain_reply(asked)
        if asked.kind == "critique":
            reply.text["position"] += f" Call {len(gateway.asked)}."
        elif isinstance(reply.text, str):
            reply.text += f" Call {len(gateway.asked)}."
        reply.delay = 0.004
        return reply

    gateway.on(numbered)
