"""An HTTP POST to an address that the caller gave, bounded in time and in size."""

import re
from typing import NamedTuple

import httpx2

from claimledger.errors import InputError, ThirdPartyError
from claimledger.model.checks import check_text, shown

# A token with a long chain has 10,000 bytes, and a post-quantum cosignature 3,300.
LONGEST_REPLY = 32_000
_HOST = re.compile(rb"[\w.:-]+")


class Reply(NamedTuple):
    status: int
    body: bytes

    def __str__(self) -> str:
        """For a message. The body is the peer's own words, so it is quoted and cut short."""
        words = self.body.decode(errors="replace").strip()
        return f"HTTP {self.status}" + f" {shown(words)}" * bool(words)


def check_url(given: object, what: str) -> httpx2.URL:
    try:
        url = httpx2.URL(check_text(given, what, limit=2000))
        is_web = url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host)
        if is_web and 0 < (url.port or 80) < 2**16:
            return url
    except (httpx2.InvalidURL, UnicodeError):
        pass
    raise InputError(f"{what} is not an http or https address; write it like https://host/path")


def label(url: httpx2.URL) -> str:
    """The address without its password or query, either of which may be a secret."""
    return str(url.copy_with(userinfo=b"", query=None, fragment=None))


async def post(url: httpx2.URL, body: bytes, content_type: str) -> Reply:
    """Send a request. The caller sets the deadline. A redirect is returned, and not followed."""
    headers = {"Content-Type": content_type, "Accept-Encoding": "identity"}
    try:
        async with (
            httpx2.AsyncClient(timeout=None) as client,
            client.stream("POST", url, content=body, headers=headers) as response,
        ):
            data = b""
            async for chunk in response.aiter_raw():
                if len(data := data + chunk) > LONGEST_REPLY:
                    raise ThirdPartyError(
                        f"its reply is over {LONGEST_REPLY:,} bytes; check the address"
                    )
            return Reply(response.status_code, data)
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        cause = ascii(str(error) or type(error).__name__)[1:-1][:200]
        raise ThirdPartyError(
            f"it gave no answer ({cause}); check the address, or try later"
        ) from None
