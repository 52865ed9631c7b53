from dataclasses import dataclass

from roundtable.errors import LoginRequired
from roundtable.gateway.offer import Audience
from roundtable_schemas.accounts import User


@dataclass(frozen=True)
class Caller:
    spender: str
    """Who allowances and rate limits count against: an HMAC of the identity, or of the address."""
    user: User | None = None
    login_id: str | None = None
    is_operator: bool = False

    @property
    def audience(self) -> Audience:
        return "operator" if self.is_operator else "user" if self.user else "guest"

    def require_user(self, to_do_what: str) -> User:
        if self.user is None:
            raise LoginRequired(f"Sign in to {to_do_what}.")
        return self.user
