"""An OpenID provider that can be told to issue a faulty ID token."""

import base64
import hashlib
import secrets
import time
from contextlib import asynccontextmanager
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import jwt
from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "roundtable", "a-client-secret-of-more-than-32-characters"
ACCESS_TOKEN = "the-providers-access-token"


@cache
def rsa_key(name):
    return rsa.generate_private_key(65537, 2048)


@asynccontextmanager
async def identity_provider():
    provider = IdentityProvider()
    app = web.Application()
    app.router.add_get("/.well-known/openid-configuration", provider.discovery)
    app.router.add_get("/keys", provider.keys)
    app.router.add_get("/userinfo", provider.user_info)
    app.router.add_post("/token", provider.token)
    async with TestServer(app, host="127.0.0.1") as server:
        provider.issuer = str(server.make_url(""))
        yield provider


class IdentityProvider:
    def __init__(self):
        self.userinfo = {}
        self.down = False
        self.advertised = {}
        """Replaces fields of the discovery document."""
        self._grants = {}

    def authorize(self, url, *, key=None, algorithm="RS256", **claims):
        """Act as the person who signs in at `url`. A claim of None is left out."""
        asked = dict(parse_qsl(urlsplit(url).query))
        good = {
            "iss": self.issuer,
            "aud": CLIENT_ID,
            "sub": "person-1",
            "email": "person@example.com",
            "email_verified": True,
            "nonce": asked["nonce"],
            "iat": int(time.time()),
            "exp": int(time.time()) + 300,
        }
        claims = {name: value for name, value in (good | claims).items() if value is not None}
        key = None if algorithm == "none" else key or rsa_key("provider")
        code = secrets.token_hex(8)
        self._grants[code] = asked, jwt.encode(claims, key, algorithm, headers={"kid": "k"})
        return {"code": code, "state": asked["state"]}

    async def discovery(self, request):
        paths = {
            "authorization_endpoint": "auth",
            "token_endpoint": "token",
            "jwks_uri": "keys",
            "userinfo_endpoint": "userinfo",
        }
        return web.json_response(
            {
                "issuer": self.issuer,
                # A provider may advertise these, and they must be refused all the same.
                "id_token_signing_alg_values_supported": ["RS256", "HS256", "none"],
                **{name: f"{self.issuer}/{path}" for name, path in paths.items()},
                **self.advertised,
            },
            status=503 if self.down else 200,
        )

    async def keys(self, request):
        key = jwt.algorithms.RSAAlgorithm.to_jwk(rsa_key("provider").public_key(), as_dict=True)
        return web.json_response({"keys": [key | {"kid": "k"}]})

    async def user_info(self, request):
        return web.json_response(self.userinfo)

    async def token(self, request):
        form = await request.post()
        asked, id_token = self._grants.pop(form["code"], ({}, None))
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        proof = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        if (asked.get("code_challenge"), asked.get("redirect_uri")) != (
            proof,
            form["redirect_uri"],
        ):
            return web.json_response({"error": "invalid_grant"}, status=400)
        return web.json_response(
            {"access_token": ACCESS_TOKEN, "token_type": "Bearer", "id_token": id_token}
        )
