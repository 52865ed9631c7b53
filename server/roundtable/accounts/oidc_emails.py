"""Whether a provider's claims show that an email address is the person's."""

from collections.abc import Mapping
from typing import Any

from roundtable.settings import Settings

_YES = (True, "true", "1")
"""Some providers write a boolean as a string."""
_GMAIL = "gmail.com"


class EmailTrust:
    def __init__(self, settings: Settings) -> None:
        self._listed = {entry.lower().removeprefix("@") for entry in settings.allowed_emails}
        self._any_will_do = settings.require_verified_email and not self._listed

    def is_verified(self, email: str, claims: Mapping[str, Any], *, by_google: bool) -> bool:
        # Entra has no `email_verified`, and says instead that the domain's owner is verified.
        if claims.get("email_verified", claims.get("xms_edov")) not in _YES:
            return False
        if not by_google or self._is_hosted_by_google(email, claims.get("hd")):
            return True
        # Anyone can make a personal Google account on a work address, and keep it after leaving.
        # That must not count as belonging to the domain, even one that is listed only later.
        return self._any_will_do or email.lower() in self._listed

    def _is_hosted_by_google(self, email: str, organization: object) -> bool:
        """`organization` is a Workspace's domain. Its members may have addresses at others."""
        domain = email.lower().rpartition("@")[2]
        return domain == _GMAIL or (
            isinstance(organization, str) and organization.lower() in {domain, *self._listed}
        )
