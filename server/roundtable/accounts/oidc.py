"""Sign-in through Google or any OpenID Connect provider: the code flow with PKCE, state and nonce.

The provider sends the browser back to a page of the web app, which posts the code here. What the
flow must remember travels sealed with that browser. So there is no cookie and no server-side
state, any replica can finish it, and no token is ever in a URL.
"""

import hmac
import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from pydantic import BaseModel, SecretStr

from roundtable.accounts.keys import Key
from roundtable.accounts.oidc_emails import is_verified
from roundtable.accounts.service import MAX_EMAIL_CHARS, Identity
from roundtable.errors import NotFound, SetupError, SignInRefused, Unavailable
from roundtable.settings import Settings
from roundtable_schemas.accounts import IdentityProvider, SignIn, SignInReturn
from roundtable_schemas.base import clean_text

logger = logging.getLogger(__name__)

CALLBACK_PATH = "/signin/callback"
ATTEMPT_SECONDS = 900
PROVIDER_SECONDS = 15
CLOCK_SKEW_SECONDS = 30
MAX_SUBJECT_CHARS = 255

GOOGLE_ISSUER = "https://accounts.google.com"
_GOOGLE_ALSO_WRITES = "accounts.google.com"
_BOUND_TO = "sign-in attempt"


class WrongIssuer(Unavailable):
    """The provider gives another issuer than the one that is set, as Entra's `/common` does.

    `detail` is for whoever tries to sign in, and `advice` for the operator.
    """

    code = "IDENTITY_PROVIDER_UNAVAILABLE"
    advice = (
        "ROUNDTABLE_OIDC_ISSUER must be the issuer that the provider's discovery document gives. "
        "For Microsoft Entra it must name a tenant by its ID, and not `common` or a domain: "
        "https://login.microsoftonline.com/TENANT_ID/v2.0."
    )

    def __init__(self, provider_name: str) -> None:
        super().__init__(
            f"Signing in with {provider_name} is set up with the wrong issuer, such as one that "
            "names no tenant. Tell this site's operator."
        )


class _Attempt(BaseModel):
    provider: str
    redirect_uri: str
    state: str
    nonce: str
    code_verifier: str
    expires_at: float


class _Provider:
    def __init__(
        self, name: str, issuer: str, client_id: str, secret: SecretStr | None, *aliases: str
    ) -> None:
        from roundtable.accounts.oidc_client import OpenIdClient

        self.name = name
        self.aliases = aliases
        no_framework: Any = None
        self.client = OpenIdClient(
            no_framework,
            client_id=client_id,
            client_secret=secret.get_secret_value() if secret else None,
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email",
                "code_challenge_method": "S256",
                "timeout": PROVIDER_SECONDS,
            },
        )


class SingleSignOn:
    def __init__(self, settings: Settings, key: Key) -> None:
        self._key = key
        self._settings = settings
        self._providers = dict(configured_identity_providers(settings))

    def providers(self) -> list[IdentityProvider]:
        return [IdentityProvider(id=id_, name=each.name) for id_, each in self._providers.items()]

    async def begin(self, provider_id: str, site_url: str) -> SignIn:
        if (provider := self._providers.get(provider_id)) is None:
            raise NotFound("identity provider")
        redirect_uri = site_url + CALLBACK_PATH
        with _explained(provider):
            begun = await provider.client.create_authorization_url(redirect_uri)
        expires_at = time.time() + ATTEMPT_SECONDS
        attempt = _Attempt(
            provider=provider_id, redirect_uri=redirect_uri, expires_at=expires_at, **begun
        )
        sealed = self._key.seal_text(attempt.model_dump_json(), _BOUND_TO)
        return SignIn(url=begun["url"], attempt=sealed)

    async def finish(self, returned: SignInReturn) -> Identity:
        attempt = self._attempt(returned)
        provider = self._providers[attempt.provider]
        client = provider.client
        with _explained(provider):
            issuer = (await client.load_server_metadata())["issuer"]
            # With two providers, one's code must never be sent to the other (RFC 9207).
            if returned.iss not in (None, issuer):
                raise _refused()
            token = await client.fetch_access_token(
                attempt.redirect_uri, code=returned.code, code_verifier=attempt.code_verifier
            )
            claims: Mapping[str, Any] | None = await client.parse_id_token(
                token,
                nonce=attempt.nonce,
                leeway=CLOCK_SKEW_SECONDS,
                claims_options={
                    "iss": {"essential": True, "values": [issuer, *provider.aliases]},
                    "aud": {"essential": True, "value": str(client.client_id)},
                },
            )
            if claims is None:
                raise _refused()
            subject = claims["sub"]
            if "email" not in claims and client.server_metadata.get("userinfo_endpoint"):
                # Authlib compares the reply's subject with the one under "userinfo".
                claims = await client.userinfo(token={**token, "userinfo": claims})

        is_printable = isinstance(subject, str) and subject.isprintable()
        if not (is_printable and 0 < len(subject) <= MAX_SUBJECT_CHARS):
            raise _refused()
        email = claims.get("email")
        if not isinstance(email, str) or len(email) > MAX_EMAIL_CHARS or email != clean_text(email):
            return Identity(issuer, subject, email="", email_verified=False)
        verified = is_verified(email, claims, self._settings, by_google=issuer == GOOGLE_ISSUER)
        return Identity(issuer, subject, email, verified)

    def _attempt(self, returned: SignInReturn) -> _Attempt:
        opened = self._key.open_text(returned.attempt, _BOUND_TO)
        attempt = _Attempt.model_validate_json(opened) if opened else None
        if (
            attempt is None
            or attempt.provider not in self._providers
            or attempt.expires_at < time.time()
            or not hmac.compare_digest(attempt.state.encode(), returned.state.encode())
        ):
            raise SignInRefused(
                "This sign-in was begun elsewhere, or too long ago. Start it again."
            )
        return attempt


def configured_identity_providers(settings: Settings) -> Iterator[tuple[str, _Provider]]:
    if bool(settings.google_client_id) != bool(settings.google_client_secret):
        raise SetupError("Google sign-in needs both GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET.")
    if bool(settings.oidc_issuer) != bool(settings.oidc_client_id):
        raise SetupError("Sign-in needs both ROUNDTABLE_OIDC_ISSUER and ROUNDTABLE_OIDC_CLIENT_ID.")
    if client_id := settings.google_client_id:
        secret = settings.google_client_secret
        yield "google", _Provider("Google", GOOGLE_ISSUER, client_id, secret, _GOOGLE_ALSO_WRITES)
    if settings.oidc_issuer and (client_id := settings.oidc_client_id):
        secret = settings.oidc_client_secret
        yield "oidc", _Provider(settings.oidc_name, settings.oidc_issuer, client_id, secret)


def _refused() -> SignInRefused:
    return SignInRefused("The provider's answer did not pass our checks. Start the sign-in again.")


@contextmanager
def _explained(provider: _Provider) -> Iterator[None]:
    import httpx2

    # Only the kind of error is logged: its text may hold a code or a token.
    try:
        yield
    except AuthlibBaseError as error:
        if error.error == "mismatching_issuer":
            logger.warning(WrongIssuer.advice)
            raise WrongIssuer(provider.name) from None
        logger.warning("A sign-in with %s was refused: %.40r", provider.name, error.error)
        raise _refused() from None
    except (httpx2.HTTPError, ValueError, KeyError, TypeError, RuntimeError) as error:
        logger.warning("%s could not be used: %s", provider.name, type(error).__name__)
        message = f"Signing in with {provider.name} is not working just now. Try again soon."
        raise Unavailable(message, code="IDENTITY_PROVIDER_UNAVAILABLE") from None
