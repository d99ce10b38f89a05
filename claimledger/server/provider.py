"""Checks a JWT from the firm's identity provider, and reads the caller from its claims."""

import logging
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import jwt

from claimledger import InputError
from claimledger.server.callers import Caller
from claimledger.server.problems import Forbidden, Unauthenticated, Unavailable
from claimledger.server.roles import CALLS_OF
from claimledger.server.settings import IdentityProvider

# None with a shared secret: whoever can read the public keys could then sign.
_ALGORITHMS = "RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA".split()
_CLAIMS = {
    "name": "sub",
    "roles": "roles",
    "scopes": "scopes",
    "also": "also",
    "ledgers": "ledgers",
}
# It has to be said, so that a claim which is missing or empty never opens the whole ledger.
_WHOLE_LEDGER = "**"
_LEEWAY_SECONDS = 30
_log = logging.getLogger("claimledger.server")


class Verifier:
    """Accepts the JWTs of one provider. A JWT that names no ledgers is for the one given here."""

    def __init__(self, provider: IdentityProvider, ledger: str) -> None:
        address = urlsplit(provider.jwks)
        if address.scheme != "https" and not (
            address.scheme == "http" and is_loopback(address.hostname or "")
        ):
            raise InputError(f"the JWKS is at {provider.jwks!r}; give an https address")
        if not (provider.issuer and provider.audience):
            raise InputError("JWTs need an issuer and an audience; give both")
        if unknown := sorted(provider.claims.keys() - _CLAIMS.keys()):
            raise InputError(f"no claim is read as {unknown[0]!r}; use: {', '.join(_CLAIMS)}")
        self._provider, self._ledger = provider, ledger
        self._paths = _CLAIMS | dict(provider.claims)
        self._keys = jwt.PyJWKClient(provider.jwks, timeout=5)

    def caller(self, secret: str) -> Caller:
        claims = self._verified(secret)
        names, roles, scopes, also, ledgers = (self._read(claims, field) for field in _CLAIMS)
        if len(names) != 1:
            raise Unauthenticated(f"the JWT has no one name in its claim {self._paths['name']!r}")
        if not (known := tuple(role for role in CALLS_OF if role in roles)):
            raise Forbidden(
                f"the JWT's claim {self._paths['roles']!r} has none of: {', '.join(CALLS_OF)}"
            )
        if not scopes:
            raise Forbidden(
                f"the JWT's claim {self._paths['scopes']!r} has no scopes; "
                f"{_WHOLE_LEDGER} there stands for the whole ledger"
            )
        if _WHOLE_LEDGER in scopes:
            scopes = also = ()
        is_said = _at(claims, self._paths["ledgers"]) is not None
        ledgers = ledgers if is_said else (self._ledger,)
        return Caller(names[0], known, ledgers, scopes, also, None, secret)

    def _verified(self, secret: str) -> dict[str, Any]:
        try:
            return jwt.decode(
                secret,
                self._keys.get_signing_key_from_jwt(secret),
                _ALGORITHMS,
                {"require": ["exp", "iss", "aud"]},
                issuer=self._provider.issuer,
                audience=self._provider.audience,
                leeway=_LEEWAY_SECONDS,
            )
        # The last is what is raised for keys that are not JSON.
        except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, OSError, ValueError) as error:
            _log.error("the identity provider's keys could not be read: %s", error)
            raise Unavailable("the identity provider's keys could not be read") from None
        except jwt.PyJWTError as error:
            raise Unauthenticated(f"the JWT is refused: {str(error)[:200]}") from None

    def _read(self, claims: dict[str, Any], field: str) -> tuple[str, ...]:
        found = _at(claims, self._paths[field])
        listed: list[Any] = [] if found is None else found if isinstance(found, list) else [found]
        if not all(isinstance(each, str) and each.strip() for each in listed):
            raise Unauthenticated(f"the JWT's claim {self._paths[field]!r} is not text, or a list")
        return tuple(listed)


def _at(claims: object, path: str) -> object:
    """The claim at a path. A name can have dots of its own, as some providers' are addresses."""
    if not isinstance(claims, dict):
        return None
    first, dot, rest = path.partition(".")
    return claims.get(path) if path in claims or not dot else _at(claims.get(first), rest)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
