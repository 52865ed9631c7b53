"""What the public reads of a run's notices.

A notice is written for the run's owner, so it may quote a provider or name a setting. Its code
decides whether the public is told at all, and in what words.
"""

import re
from collections.abc import Iterator

from roundtable.protocols.rounds import lost_seat
from roundtable_schemas.runs import Notice, Run

_SEAT = r"Seat \w \(\S+\)"
_AFTER_A_REVIEW = r"after review \d of \d\.( Seat \w did not review the last version\.)*"
_MODELS = r"\S+(, \S+)*"

# For each code, the public sentence, and then the more exact ones that are known to be harmless.
# A message that is none of these, as after a rewording, gives way to the public sentence.
_WORDING = {
    "AGENT_EDITS_LEFT_OUT": ("Some of what a coding agent wrote is not in its patch.",),
    "AGENT_FILES_MISSING": ("A coding agent's copy of the project lacked some files.",),
    "BASE_MOVED": ("The branch has moved on from the commit that this change is based on.",),
    "CHECK_INCOMPLETE": (
        "The support check was not completed.",
        r"The checker gave no verdict on \d+ of \d+ claims\.",
        r"The run ended during the support check, so the claims are unchecked\.",
    ),
    "COST_CAP_REACHED": ("Part of the run was skipped or cut short, to limit its cost.",),
    "DEBATE_UNFINISHED": (
        "The debate was interrupted.",
        r"The debate was interrupted after \d+ of \d+ critique rounds\."
        rf"( {_SEAT} was lost in (round zero|critique round \d+)\.)*",
    ),
    "DIFF_INCOMPLETE": ("Some changed files were left out of the snapshot, and no seat saw them.",),
    "DIFF_SHORTENED": ("The seats had room for only part of the diff.",),
    "ENDED_EARLY": (
        "The remaining rounds were skipped.",
        r"The result was asked for after \d+ of \d+ critique rounds\.",
        r"(Every seat refrained|No seat added anything) in critique round \d+, "
        r"so the remaining rounds were skipped\.",
        r"(The result was asked for|The judge found that [a-z \d]+), "
        r"so the remaining rounds were skipped\.",
    ),
    "FEW_REVIEWERS": ("The council has fewer reviewers than a riskier change would need.",),
    "FILES_FOLDED": (
        "To make room, the seats were not shown some files.",
        r"To make room, the seats were not shown .+\. "
        r"(Attach what they need again|They can search all but images)\.",
    ),
    "FILES_INLINE": ("A seat had no tools, and was shown only the files that seemed to matter.",),
    "FILES_OVERSIZED": ("A file was too large for the window, and the seats read parts of it.",),
    "FINDINGS_UNRATED": (
        "The organizer gave no severities, so a defect in this brief is no finding.",
    ),
    "HISTORY_TRIMMED": (
        "This chat is longer than the models can read. They saw only its latest part.",
        r"The models read only part of the turns of earlier runs that have no result\.",
    ),
    "IMAGES_NOT_SEEN": (
        "Not every seat saw every image.",
        rf"{_MODELS} cannot see images, and answered without them\.",
        r"The seats were shown only the chat's latest \d+ images\.",
        r"The seats had room for \d+ of the \d+ pictures of pages\.",
    ),
    "JUDGE_FAILED": ("The judge gave no verdict, so the debate went on.",),
    "LEAD_FAILED": ("The lead failed, so its last version stands, with the critiques unanswered.",),
    "LEAD_REPLACED": (
        "Another seat took over the lead.",
        rf"{_SEAT} took over the lead from seat \w \(\S+\)\.",
    ),
    "MODEL_CANNOT_SEARCH": (
        "A seat answered without searching.",
        r"\S+ cannot search, and answered without\.",
        r"\S+ would not stop searching, and answered without its results\.",
    ),
    "NO_CLAIM_ACCEPTED": (
        "Every item that the organizer wrote was rejected. Read the turns themselves.",
    ),
    "OBJECTIONS_OPEN": (
        "The last version was not accepted by all.",
        r"Nobody reviewed the last version\."
        r"( The objections to the one before it count as open\.)?",
        rf"Objections of seats? \w(, \w)* are still open {_AFTER_A_REVIEW}",
    ),
    "PROJECT_BARELY_READ": (
        "With a small local model in the council, it saw only a few lines of the project.",
    ),
    "PROPOSAL_STANDS": (
        "The lead gave no final answer, so its proposal stands.",
        r"No seat had a critique, so the lead's proposal stands\.",
    ),
    "QUESTIONS_FAILED": ("A seat could not say whether it has questions.",),
    "RESOLVED": ("No objection was left.", rf"No objection was left {_AFTER_A_REVIEW}"),
    "RESULT_CUT_OFF": (
        "The organizer ran into its length limit, so the result may be incomplete.",
        r"The answer ran into its length limit, so it may be incomplete\.",
        r"Only the first \d+ of \d+ items were read\.",
    ),
    "REVIEW_INCOMPLETE": (
        "Not every seat reviewed the last version.",
        rf"The seats that finished their review had no objection {_AFTER_A_REVIEW}",
    ),
    "PAGE_FAILED": ("A page could not be read.",),
    "SEARCH_FAILED": ("A search failed.",),
    "SEARCH_UNAVAILABLE": ("Search was not available, so nobody searched.",),
    "SAME_MODEL_REVIEWS": ("One model implemented in one seat and reviewed in another.",),
    "SEAT_DID_NOT_ANSWER": (
        "A seat gave no answer of its own.",
        rf"{_SEAT} gave no answer of its own\.",
    ),
    "SOURCES_SHORTENED": (
        "Models had room for only part of the passages that the turns cite.",
        r"The checker had room for only part of the passages that the seats cite\.",
    ),
    "STANDING_FAILED": ("The checker did not read who stands where.",),
    "STANDING_INCOMPLETE": ("The checker ran into its length limit, so some stances are unknown.",),
    "TURNS_SHORTENED": (
        "The turns outgrew the window. Models read the longest with their middle cut.",
    ),
    "UNCOMMITTED_WORK": ("The project had uncommitted work, which is no part of this change.",),
}
# These come last, as they do in the shares that are stored.
_CLOSING = {
    "CHECK_FAILED": "The support check failed, so the claims are unchecked.",
    "ORGANIZER_FALLBACK": "The organizer failed, and a fallback wrote the result.",
    "PROMPT_TRIMMED": "A model was probably not shown its whole prompt.",
}


def public_notices(run: Run) -> list[Notice]:
    """Notices that differed only in what is left out become one."""
    return [Notice(code=code, message=message) for code, message in dict.fromkeys(_worded(run))]


def _worded(run: Run) -> Iterator[tuple[str, str]]:
    for turn in run.turns:
        if turn.status == "failed":
            yield "SEAT_FAILED", lost_seat(turn, run)
    for notice in run.notices:
        if notice.code in _WORDING:
            public, *harmless = _WORDING[notice.code]
            is_harmless = any(re.fullmatch(form, notice.message) for form in harmless)
            yield notice.code, notice.message if is_harmless else public
    codes = {notice.code for notice in run.notices}
    yield from ((code, message) for code, message in _CLOSING.items() if code in codes)
