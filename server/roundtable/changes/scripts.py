"""Finds the files that a policy's commands name as the programs or scripts that they run.

It reads the commands' words and runs nothing, so it does not see what a script calls in turn.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from roundtable.changes.policy import PolicyFile

_SEPARATORS = "();|&`"
_LEADS_ON = re.compile(
    # The shell's own words, and programs that start another.
    r"[!{.]|if|then|elif|else|while|until|do|source|command|exec|env|time|timeout|nice|nohup|xargs"
    r"|xvfb-run|uv|poetry|pdm|pipenv|hatch|pixi|coverage|npx|npm|pnpm|yarn|bundle|go|run"
    # Interpreters.
    r"|(ba|da|z|k|fi|pw)?sh|(python|pypy|ruby|perl|php|lua)[\d.]*|node|deno|bun|tsx|ts-node"
    r"|Rscript|julia|elixir|java|swift|make|g?awk"
    # A number or a duration, as `timeout` takes.
    r"|[\d.]+[smh]?"
)
_TAKES_A_VALUE = re.compile(
    r"-[a-z]*o|-[rWXI]|--(require|import|loader|with|group|extra|python|project|package)"
)
_SHELL_TEXT = re.compile(r"-[a-z]*c")
_ASSIGNMENT = re.compile(r"\w+=")


def scripts_among(paths: Sequence[str], policy: PolicyFile) -> list[str]:
    # A wrapper lists no tests, so any of its words may be what it runs.
    names = {*policy.sandbox.wrapper}
    for command in (*policy.checks, *policy.sandbox.wrapper):
        names.update(_names(command))
    exact = {posixpath.normpath(name).casefold() for name in names}
    # What `/w/x`, `$PWD/x` and `{tree}/x` begin with may stand for the revision's folder.
    rooted = [name for name in exact if name.startswith(("/", "$", "{"))]
    return [
        path
        for path in paths
        if path.casefold() in exact or any(name.endswith(f"/{path.casefold()}") for name in rooted)
    ]


def _names(command: str) -> Iterator[str]:
    """Each is given for every folder that the command has entered, since a `cd` may be undone."""
    folders = [""]
    for words in _simple_commands(command):
        if "cd" in words[:-1]:
            folders += [posixpath.join(each, words[-1]) for each in ("", folders[-1])]
        for name in _run_by(words):
            yield from (posixpath.join(folder, name) for folder in folders)


def _simple_commands(command: str) -> list[list[str]]:
    # The lexer takes a line's end for a space, and drops it with a comment.
    text = command.replace("\\\n", "").replace("\n", "\n;")
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_SEPARATORS)
    lexer.whitespace, lexer.whitespace_split = f"{lexer.whitespace}<>", True
    commands: list[list[str]] = [[]]
    # An open quote, as a here-document may hold, ends the reading.
    with suppress(ValueError):
        for word in lexer:
            if word.strip(_SEPARATORS):
                commands[-1].append(word)
            else:
                commands.append([])
    return commands


def _run_by(words: Sequence[str]) -> Iterator[str]:
    """Up to the first word that is neither an option nor a way to start the next."""
    for before, word in zip(["", *words], words, strict=False):
        if word == "--test":
            return
        if word.startswith("-") or (_ASSIGNMENT.match(word) and not _SHELL_TEXT.fullmatch(before)):
            continue
        if before == "-m":
            module = word.replace(".", "/")
            yield from (f"{module}.py", f"{module}/__main__.py")
        elif _SHELL_TEXT.fullmatch(before) and " " in word:
            yield from _names(word)
            return
        else:
            yield word
        if not (_LEADS_ON.fullmatch(posixpath.basename(word)) or _TAKES_A_VALUE.fullmatch(before)):
            return
