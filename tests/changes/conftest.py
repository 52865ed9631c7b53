import pytest

from tests.support.changes import Person, shop


@pytest.fixture
def repo(tmp_path):
    return shop(tmp_path / "shop")


@pytest.fixture
async def person(gateway, serve, repo):
    site = await serve(projects=[repo])
    return Person(await site.operator())
