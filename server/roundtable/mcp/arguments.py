"""The arguments that several tools take. An assistant picks by their descriptions."""

from typing import Annotated

from pydantic import Field

from roundtable_schemas import limits, runs

RunId = Annotated[str, Field(description="From start_council, propose_patch or search_decisions.")]
Page = Annotated[int, Field(ge=1)]

Question = Annotated[
    str, Field(description="Complete in itself: the seats cannot see your conversation.")
]
Material = Annotated[
    str | None,
    Field(
        min_length=1,
        description="Text to attach, such as a diff, code or a design. Give the text itself: no "
        "path or address is ever opened.",
    ),
]
Project = Annotated[
    str | None,
    Field(
        description="A folder for the seats to read and search, by its name in the `projects` of "
        "list_models. No other folder can be opened. In auditable mode the brief then has findings "
        "with their files and lines. Give it with `chat_id` too, or the seats miss later edits."
    ),
]
Diff = Annotated[
    str | None,
    Field(
        min_length=1,
        max_length=limits.MAX_GIT_REVISION_CHARS,
        description="With `project`: a branch, tag or commit, such as main or HEAD. The seats are "
        "shown what has changed since, with staged, unstaged and new files.",
    ),
]
Template = Annotated[
    str | None,
    Field(description="Sets roles, rounds, protocol and focus. An ID such as code-review."),
]
Mode = Annotated[
    runs.Mode | None,
    Field(
        description="auditable, the default, is blind and ends in a brief of cited claims. "
        "regular is open, and ends in a conclusion in prose."
    ),
]
Models = Annotated[
    list[str] | None,
    Field(
        description=f"{limits.MIN_SEATS} to {limits.MAX_SEATS} IDs, one for each seat, or one "
        "for direct. The first leads in consult and resolve."
    ),
]
Roles = Annotated[list[str | None] | None, Field(description="A role's ID or null for each seat.")]
Rounds = Annotated[
    int | None,
    Field(
        ge=limits.MIN_ROUNDS,
        le=limits.MAX_ROUNDS,
        description=f"A debate's rounds of critique ({limits.DEFAULT_ROUNDS} if left out), or the "
        f"most reviews of resolve ({limits.DEFAULT_REVIEWS}).",
    ),
]
ChatId = Annotated[
    str | None,
    Field(description="A chat to continue, with its history, its mode and its last seats."),
]
DecisionIds = Annotated[
    list[str] | None,
    Field(
        max_length=limits.MAX_PRIOR_ART,
        description="Earlier decisions to show the council, from search_decisions.",
    ),
]
Protocol = Annotated[
    str | None,
    Field(
        description="Who speaks when. Left out, it is the template's, or debate.\n"
        "debate: all answer alone, then critique each other. For an open decision: only here are "
        "the opinions independent.\n"
        "consult: the lead proposes, the others critique once, and the lead gives its final "
        "answer. For a quick second opinion.\n"
        "resolve: the lead revises its proposal until nobody objects, or `rounds` are used up. "
        "For a plan or a text that must hold up.\n"
        "direct: one seat answers, in one call, with no brief. For a follow-up."
    ),
]
UntilSettled = Annotated[
    bool,
    Field(
        description="Has a judge end a debate once the positions no longer differ, for one call "
        "after each round but the last. Use it with several `rounds`. Other protocols ignore it."
    ),
]
MayAsk = Annotated[
    bool,
    Field(
        description=f"Lets the seats first ask up to {limits.MAX_QUESTIONS} questions on facts "
        "that they lack, for about one more call each. The run then waits until you call "
        "answer_questions. Use it only if you or the user can answer."
    ),
]
MaxCostUsd = Annotated[
    float | None,
    Field(
        gt=0,
        le=limits.MAX_COST_USD,
        description="A hard cap in US dollars, for when the user has a budget. The run skips what "
        "would pass it, and says so. It is refused if the cap is too low, or a model has no "
        "known price.",
    ),
]
AboutTurn = Annotated[
    str | None,
    Field(
        description="A turn of `chat_id`, such as T3, to put a follow-up to its seat alone. It "
        "implies direct. Give no `models` or `roles` with it."
    ),
]
