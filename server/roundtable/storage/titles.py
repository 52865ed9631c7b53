"""A chat is named after its first question, with no model call."""

TITLE_CHARS = 80


def title_for(question: str) -> str:
    line = " ".join(question.split())
    if len(line) <= TITLE_CHARS:
        return line
    head = line[: TITLE_CHARS - 1]
    # Break at a word, unless the script has no spaces to break at.
    return (head.rpartition(" ")[0] if " " in head[TITLE_CHARS // 2 :] else head) + "…"
