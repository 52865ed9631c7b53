"""Says what is wrong with a field as a sentence, for a person who has never seen its name."""

from roundtable_schemas.problems import FieldError

UNKNOWN_FIELD = "is not one that this request takes."

_VERBS = ("must ", "is ", "was ", "has ")
"""A message that begins with one lacks its subject. Any other is a sentence already."""
_SUBJECTS = {
    "after_round": "The round",
    "attachment_id": "The list of files",
    "attachment_ids": "The list of files",
    "base_url": "The address",
    "body": "The request's body",
    "context_note": "The context note",
    "cursor": "The cursor",
    "default_seats": "The list of default seats",
    "email": "The email address",
    "file": "The upload",
    "file_format": "The format",
    "idempotency_key": "The idempotency key",
    "Idempotency-Key": "The idempotency key",
    "key": "The key",
    "kind": "The kind",
    "limit": "The size of a page",
    "mode": "The mode",
    "model": "The list of models",
    "models": "The list of models",
    "name": "The name",
    "note": "The note",
    "outcome": "The outcome",
    "prior_art_ids": "The list of earlier decisions",
    "q": "The search",
    "question": "The question",
    "roles": "The list of roles",
    "rounds": "The number of rounds",
    "search_key": "The search key",
    "template": "The template",
    "text": "The text",
    "title": "The title",
}


def sentence(error: FieldError) -> str:
    if not error.message.startswith(_VERBS):
        return error.message[:1].upper() + error.message[1:]
    # An unknown field may have the name of another request's, so it is quoted as it was sent.
    known = _SUBJECTS.get(error.field) if error.message != UNKNOWN_FIELD else None
    subject = known or f"The field “{error.field}”"
    return f"{subject} {error.message}"
