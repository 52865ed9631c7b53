"""OpenRouter's key exchange: OAuth with PKCE, whose result is an API key.

It has no `state`. The verifier is sealed to the login that began the exchange, so a code that
someone else obtained cannot be planted on an operator.
"""

import secrets
import time
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from pydantic import BaseModel

from roundtable.accounts.caller import Caller
from roundtable.accounts.keys import Key
from roundtable.errors import Refusal, UpstreamFailed
from roundtable.loose_json import dig, parse_json
from roundtable.providers.service import Providers
from roundtable.settings import Settings, is_loopback
from roundtable_schemas import limits
from roundtable_schemas.providers import KeyExchange, KeyExchangeReturn, NewProvider, Provider

NAME = "openrouter"
CALLBACK_PATH = "/providers/callback"
ATTEMPT_SECONDS = 30 * 60
"""Long enough to open an account there. The code itself lasts 10 minutes."""
EXCHANGE_SECONDS = 15


class ExchangeRefused(Refusal):
    code = "KEY_EXCHANGE_REFUSED"


class _Attempt(BaseModel):
    verifier: str
    expires_at: float


@dataclass
class KeyExchanges:
    _settings: Settings
    _providers: Providers
    _key: Key

    def begin(self, caller: Caller, site_url: str) -> KeyExchange:
        from authlib.oauth2.rfc7636 import create_s256_code_challenge

        self._providers.admit(caller, NAME)
        site = urlsplit(site_url)
        if site.scheme != "https" and site.hostname not in ("localhost", "127.0.0.1"):
            raise ExchangeRefused(
                "OpenRouter sends people back only to an https address or to localhost. "
                "Paste a key from openrouter.ai instead."
            )
        verifier = secrets.token_urlsafe(48)
        query = {
            "callback_url": site_url + CALLBACK_PATH,
            "code_challenge": create_s256_code_challenge(verifier),
            "code_challenge_method": "S256",
        }
        attempt = _Attempt(verifier=verifier, expires_at=time.time() + ATTEMPT_SECONDS)
        return KeyExchange(
            url=f"{self._settings.openrouter_url}/auth?{urlencode(query)}",
            attempt=self._key.seal_text(attempt.model_dump_json(), _bound_to(caller)),
        )

    async def finish(self, caller: Caller, returned: KeyExchangeReturn) -> Provider:
        self._providers.admit(caller, NAME)
        key = await self._key_for(returned.code, self._verifier(caller, returned.attempt))
        return await self._providers.put_issued(caller, NAME, NewProvider(kind=NAME, key=key))

    def _verifier(self, caller: Caller, sealed: str) -> str:
        opened = self._key.open_text(sealed, _bound_to(caller))
        attempt = _Attempt.model_validate_json(opened) if opened else None
        if attempt is None or attempt.expires_at < time.time():
            raise ExchangeRefused(
                "This connection was begun elsewhere, or too long ago. Try again."
            )
        return attempt.verifier

    async def _key_for(self, code: str, verifier: str) -> str:
        import httpx2

        url = f"{self._settings.openrouter_url}/api/v1/auth/keys"
        body = {"code": code, "code_verifier": verifier, "code_challenge_method": "S256"}
        # A company's proxy cannot reach this machine's own ports.
        by_proxy = not is_loopback(urlsplit(url).hostname or "")
        try:
            async with httpx2.AsyncClient(timeout=EXCHANGE_SECONDS, trust_env=by_proxy) as http:
                response = await http.post(url, json=body)
        except httpx2.HTTPError:
            raise UpstreamFailed("OpenRouter could not be reached. Try again.") from None
        # Its own words are not quoted, since they may hold the code.
        if response.status_code in (400, 401, 403, 404):
            raise ExchangeRefused(
                "OpenRouter did not accept the code, which works once, for 10 minutes. Try again."
            )
        key = dig(parse_json(response.text), "key") if response.is_success else None
        if not (isinstance(key, str) and 0 < len(key) <= limits.MAX_KEY_CHARS):
            raise UpstreamFailed(f"OpenRouter sent no key ({response.status_code}). Try again.")
        return key


def _bound_to(caller: Caller) -> str:
    return f"key exchange {caller.login_id}"
