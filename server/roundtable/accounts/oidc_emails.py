"""Whether a provider's claims show that an email address is the person's."""

from collections.abc import Mapping
from typing import Any

from roundtable.settings import Settings

_YES = (True, "true", "1")
"""Some providers write a boolean as a string."""
_GMAIL = "gmail.com"


def is_verified(
    email: str, claims: Mapping[str, Any], settings: Settings, *, by_google: bool
) -> bool:
    # Entra has no `email_verified`, and says instead that the domain's owner is verified.
    if claims.get("email_verified", claims.get("xms_edov")) not in _YES:
        return False
    listed = {entry.lower().removeprefix("@") for entry in settings.allowed_emails}
    domain = email.lower().rpartition("@")[2]
    # `hd` is the domain of a Google Workspace. Its members may have addresses at other domains.
    workspace = claims.get("hd")
    in_workspace = isinstance(workspace, str) and workspace.lower() in {domain, *listed}
    if not by_google or domain == _GMAIL or in_workspace:
        return True
    # Anyone can make a personal Google account on a work address, and keep it after leaving.
    # That must not count as belonging to the domain, even one that is listed only later.
    return email.lower() in listed if listed else settings.require_verified_email
