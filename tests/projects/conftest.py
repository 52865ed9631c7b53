import pytest


@pytest.fixture(autouse=True)
def no_personal_git_settings(env, tmp_path):
    env(XDG_CONFIG_HOME=tmp_path / "settings", GIT_CONFIG_NOSYSTEM=1)
    env(GIT_CONFIG_GLOBAL=tmp_path / "settings/gitconfig")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"
