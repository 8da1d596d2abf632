"""HTTP for every provider: waits as told, pages, and never repeats a write that may have happened."""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from itertools import count
from typing import Any

import anyio
import httpx

from realdiff.ci.variables import nested, optional
from realdiff.durations import parse_duration
from realdiff.errors import ToolError

ATTEMPTS = 5
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 300.0
_UNSTATED_RATE_LIMIT_WAIT = 60.0
_PER_PAGE, _SMALLEST_FULL_PAGE = 100, 20
_TRY_LATER = "Check the address and the provider's status, and run this step again."


class RejectedError(ToolError):
    """The provider said no, and would say it again."""

    def __init__(self, status: int, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.status = status


class UnansweredError(ToolError):
    """The request may or may not have taken effect."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause, _TRY_LATER)
        self.wait = wait


@dataclass(frozen=True)
class Access:
    name: str
    url: str
    token: str = field(repr=False)
    token_remedy: str
    header: tuple[str, str] = ("Authorization", "Bearer ")
    """Its name, and what comes before the token."""
    headers: Mapping[str, str] = field(default_factory=dict)


def backoff(attempt: int) -> float:
    return float(_FIRST_WAIT * 2 ** (attempt - 1))


class Client:
    def __init__(self, access: Access, http: httpx.AsyncClient) -> None:
        self._access, self._http = access, http

    async def send(self, method: str, path: str, body: Any = None, query: Mapping[str, Any] | None = None) -> Any:
        response = await self._request(method, path, body, query)
        return self._json(response) if method == "GET" else None

    async def attempt(self, method: str, path: str, body: Any = None, query: Mapping[str, Any] | None = None) -> Any:
        """For what an older server, or a narrower token, may not offer. None if it was rejected."""
        with suppress(RejectedError):
            return await self.send(method, path, body, query)
        return None

    async def pages(self, path: str) -> list[dict[str, Any]]:
        items: list[dict[str, Any]] = []
        pages, query = [], dict[str, Any](per_page=_PER_PAGE, page=1)
        for number in count(2):
            response = await self._request("GET", path, None, query)
            page = self.objects(self._json(response))
            if not page or page in pages:
                break
            pages.append(page)
            items += page
            query = {"per_page": _PER_PAGE, "page": number}
            if following := response.links.get("next"):
                # Only its query: the token goes to no address that a response names.
                query = dict(httpx.URL(following["url"]).params)
            elif not response.headers.get("x-next-page") and (response.links or len(page) < _SMALLEST_FULL_PAGE):
                break
        return items

    async def continued(self, path: str, query: Mapping[str, str]) -> list[dict[str, Any]]:
        """Azure DevOps wraps a list in `value`, and pages by a token."""
        items: list[dict[str, Any]] = []
        tokens: list[str] = []
        while True:
            following = {"continuationToken": tokens[-1]} if tokens else {}
            response = await self._request("GET", path, None, {**query, **following})
            items += self.objects(nested(self._json(response), "value"))
            token = response.headers.get("x-ms-continuationtoken")
            if not token or token in tokens:
                return items
            tokens.append(token)

    def objects(self, listing: Any) -> list[dict[str, Any]]:
        if isinstance(listing, list) and all(isinstance(each, dict) for each in listing):
            return listing
        raise ToolError(f"{self._access.name} did not answer with the list that its API documents.", _TRY_LATER)

    async def _request(self, method: str, path: str, body: Any, query: Mapping[str, Any] | None) -> httpx.Response:
        attempt = 0
        while True:
            attempt += 1
            try:
                response = await self._http.request(method, self._access.url + path, json=body, params=query)
            except httpx.RequestError as error:
                problem = self._masked(f"{type(error).__name__} {error}".strip())
                cause = f"{self._access.name} did not answer {method} {path}: {problem}."
                wait, is_limited = 0.0, False
            else:
                is_limited = _is_rate_limit(response)
                if not is_limited and (response.status_code < 500 or response.status_code == 501):
                    return self._accepted(response)
                cause, wait = self._described(response), _wait_asked(response)
            if wait > _LONGEST_WAIT:
                raise ToolError(cause, f"It asks for a wait of {wait:,.0f} s. Run this step again after that.")
            if attempt == ATTEMPTS and is_limited:
                raise ToolError(cause, "The rate limit did not lift. Run this step again later.")
            if attempt == ATTEMPTS or (method == "POST" and not is_limited):
                raise UnansweredError(cause, wait)
            await anyio.sleep(max(wait, backoff(attempt)))

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        # Azure DevOps answers a bad token with its sign-in page, as a 203 or a redirect.
        status = 401 if response.status_code in (203, 302) else response.status_code
        if status < 300:
            return response
        remedy = self._access.token_remedy if status in (401, 403, 404) else _TRY_LATER
        raise RejectedError(status, self._described(response) + " It refused the token." * (status == 401), remedy)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json()
        except ValueError:
            cause = f"{self._described(response)} That is not JSON."
            raise RejectedError(response.status_code, cause, _TRY_LATER) from None

    def _described(self, response: httpx.Response) -> str:
        said = ""
        with suppress(ValueError):
            document = response.json()
            said = " ".join(str(part) for key in ("message", "error", "errors") if (part := nested(document, key)))
        asked = f"{response.request.method} {response.request.url.path}"
        said = f": {self._masked(said)[:300].rstrip('.')}" * bool(said)
        return f"{self._access.name} answered {asked} with {response.status_code}{said}."

    def _masked(self, text: str) -> str:
        return text.replace(self._access.token, "<redacted>")


def _is_rate_limit(response: httpx.Response) -> bool:
    headers = response.headers
    says_so = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return response.status_code == 429 or (
        response.status_code == 403 and (says_so or "rate limit" in response.text.lower())
    )


def _wait_asked(response: httpx.Response) -> float:
    headers = response.headers
    after = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
    for prefix in ("x-ratelimit", "ratelimit"):
        with suppress(KeyError, ValueError):
            if headers[f"{prefix}-remaining"] == "0":
                return max(0.0, float(headers[f"{prefix}-reset"]) - time.time() + 1)
    return _UNSTATED_RATE_LIMIT_WAIT if response.status_code == 403 else 0.0


@asynccontextmanager
async def connected(access: Access) -> AsyncIterator[Client]:
    if not (access.token.isascii() and access.token.isprintable()):
        raise ToolError(f"The token for {access.name} holds a character that no token has.", access.token_remedy)
    name, scheme = access.header
    headers = {"Accept": "application/json", "User-Agent": f"realdiff/{version('realdiff')}", **access.headers}
    timeout = parse_duration(optional("REALDIFF_HTTP_TIMEOUT") or "15s").total_seconds()
    try:
        url = httpx.URL(access.url)
        if url.scheme not in ("http", "https") or not url.host:
            raise httpx.InvalidURL("it should start with https://")
        http = httpx.AsyncClient(headers=headers | {name: scheme + access.token}, timeout=timeout)
    except (httpx.InvalidURL, OSError, ValueError, ImportError) as error:
        remedy = "Check the API's address, and the proxy and certificate variables."
        raise ToolError(f"Cannot connect to {access.name}: {error}.", remedy) from error
    async with http:
        yield Client(access, http)
