"""Completion, by the manual's own line in a real bash."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.manual import examples

TAB = """
tab() {
  COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMPREPLY=()
  "$(complete -p roundtable | awk '{print $(NF - 1)}')" roundtable
  echo "${COMPREPLY[*]}"
}
tab roundtable ch
tab roundtable chats export --fo
tab roundtable chats list --state ''
tab roundtable ask --protocol d
"""


def test_bash_completes_commands_options_and_choices(tmp_path):
    [line] = examples("command-line.md", "sh", "Completion")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    output = subprocess.check_output(
        ["bash", "--norc", "-c", line + TAB], env=os.environ | {"PATH": path}, text=True
    )

    assert output.splitlines() == [
        "change chats",
        "--format --force",
        "waiting running completed stopped failed",
        "debate direct",
    ]
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_have_a_script(roundtable, shell):
    assert f"_ROUNDTABLE_COMPLETE={shell}_complete" in roundtable("completion", shell).stdout
