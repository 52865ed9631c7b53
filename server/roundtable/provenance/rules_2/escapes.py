r"""Reads a backslash in a JSON string as the model meant it.

Models leave backslashes bare in LaTeX and in Windows paths. Where that makes no JSON escape, the
meaning is plain. Where it makes one, as in `\times` and `C:\temp`, the words around it decide, and
in doubt it is the escape.
"""

import re

REACH = 600
"""No reading depends on text that is further than this after its backslash."""

_ESCAPES = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True))
_CODE_UNIT = re.compile(r"\\u([0-9a-fA-F]{4})")
_UNFINISHED = re.compile(r"\\(?:u[0-9a-fA-F]{0,3})?\Z")
_NO_ESCAPE = re.compile(r'\\(?:[^"\\/bfnrtu]|u(?![0-9a-fA-F]{4}))')
_APOSTROPHE = re.compile(r"(?<=[^\W\d])\\'(?=[^\W\d])")

_INLINE_FORMULA = re.compile(r'\\\((?:[^"\\]|\\[^"()]){0,250}\\\)')
# Without its first letter, none of these is a word. Nobody means a backspace or a form feed.
_COMMAND = re.compile(
    r"\\(?:[bf][a-z]{2}|(?:bf|bm"
    r"|nabla|neq|not|notin|newline|newcommand|nolimits|nonumber|noindent|nexists|nmid|n[lg]eq"
    r"|nsubseteq|nparallel|n[er]arrow|nrightarrow"
    r"|right|right(?:left)?(?:arrows?|harpoons)|rho|rangle|rceil|rfloor|r[vV]ert|rbrace|rbrack"
    r"|rm|ref|times|theta|tau|tilde|tfrac|tbinom|tanh|therefore|thinspace|triangle[a-z]{0,5}"
    r"|text(?:bf|it|rm|tt|sf|sc|style|color|degree|superscript|subscript))(?![a-zA-Z])"
    r"|(?:text|tag)\*? ?\{)"
)
# Each of these may also be a line break or a tab, and then a short word.
_SHORT_COMMAND = re.compile(
    r'(?:(?<=[^ ] )|(?<=["$(=^_+]))\\(?:to|top|tan|text|ne(?!\))|neg|nu)(?![^\W\d_]|[.:\'’-])'
    r"|\\(?:to|top|tan|nu)(?=[$^}]|\\[a-mo-qsu-z)])|(?<=\w)\\(?:to|ne)(?= ?\w{1,3}\$)"
)

_NAME = r'[^\\\s"<>|:*?,;]'
_PATH = re.compile(
    # A name that begins like an escape goes on in lower case: `\nNext` is a new line.
    rf"(?:\\(?:[nrt][a-z]|(?![nrt/]|u[0-9a-fA-F]{{4}})[\w.$%]){_NAME}{{0,40}}+"
    rf"(?:(?: [A-Z(]{_NAME}{{0,12}}+){{1,2}}(?=\\\w))?){{1,8}}"
)
_AFTER_A_NAME = re.compile(r"(?<=[\w.%~])")
_AFTER_A_DRIVE = re.compile(r"(?<=[A-Za-z]:)(?:(?<![^\W_]..)|(?<=\\[nt]..))")
_USUAL_FOLDER = re.compile(
    r"\\(?:[bfr]|te?mp|tools?\b|tests?\b|testing|tasks?\b|train|tomcat"
    r"|new|node|notes?\b|notebook|net\b|network|nginx|npm|names?\b)"
)
_LONGER_PATH = re.compile(r"(?<=[C-Hcd]:)\\[^\\]+(?:\\[bfr]|\\t[^\\]*\\|.*\.[a-z]{2,4}\b)")


def read_backslash(text: str, at: int) -> tuple[str, int]:
    """What the backslash at `at` begins, and the offset after it."""
    letter = text[at + 1 : at + 2]
    if letter and letter in '"\\/':
        return letter, at + 2
    if unit := _CODE_UNIT.match(text, at):
        return chr(int(unit[1], 16)), unit.end()
    if _UNFINISHED.match(text, at):
        return "", len(text)
    if _APOSTROPHE.match(text, at):
        return "'", at + 2
    if bare := (
        _INLINE_FORMULA.match(text, at)
        or _path(text, at)
        or _COMMAND.match(text, at)
        or _SHORT_COMMAND.match(text, at)
    ):
        return bare[0], bare.end()
    return (_ESCAPES[letter], at + 2) if letter in _ESCAPES else ("\\", at + 1)


def _path(text: str, at: int) -> re.Match[str] | None:
    on_a_drive = _AFTER_A_DRIVE.match(text, at)
    path = (on_a_drive or _AFTER_A_NAME.match(text, at)) and _PATH.match(text, at)
    if not path:
        return None
    if on_a_drive:
        # "Option A:\nthe text" looks like a path, so a path has to show that it is one.
        signs = (_USUAL_FOLDER, _LONGER_PATH)
        shown = any(sign.match(text, at, path.end()) for sign in signs)
        return path if shown or _NO_ESCAPE.search(path[0]) else None
    # In `then\nsee\alpha`, the line break is meant.
    shown = not path[0].startswith("\\n") or bool(_USUAL_FOLDER.match(path[0]))
    return path if shown and _NO_ESCAPE.search(path[0]) else None
