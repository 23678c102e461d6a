"""urllib3's pools of open connections: one set for each process and proxy."""

import logging
import os
import urllib.parse
import urllib.request
from base64 import b64encode
from contextvars import ContextVar
from typing import Any

import urllib3

_KEPT_PER_HOST = 32
_PRINTABLE = "".join(map(chr, range(0x21, 0x7F)))

_managers: dict[tuple[int, str | None, str | None], urllib3.PoolManager] = {}
_is_requesting = ContextVar("is_requesting", default=False)
# The caller's `Proxy-Authorization`. Among a request's headers it would pass through a tunnel.
_proxy_login: ContextVar[str | None] = ContextVar("proxy_login", default=None)

# These loggers write whole URLs, signatures included. Other users of urllib3 keep their records.
for _module in ("connection", "connectionpool", "poolmanager", "util.retry"):
    logging.getLogger(f"urllib3.{_module}").addFilter(lambda _: not _is_requesting.get())


def get(url: str, headers: dict[str, Any], **settings: Any) -> urllib3.BaseHTTPResponse:
    """Gives the answer with its body unread. `url` must be ASCII."""
    headers, token = dict(headers), _is_requesting.set(True)
    _proxy_login.set(headers.pop("Proxy-Authorization", None))
    try:
        manager = _manager_for(url)
        return manager.urlopen("GET", url, headers=headers, preload_content=False, **settings)
    finally:
        _is_requesting.reset(token)


def split_login(url: str) -> tuple[str, str | None]:
    """The URL in ASCII without its userinfo, and the userinfo as a header's value."""
    parts = urllib.parse.urlsplit(url)
    userinfo, _, host = parts.netloc.rpartition("@")
    host = host if host.isascii() else host.encode("idna").decode()
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    login = urllib.parse.unquote_to_bytes(userinfo if ":" in userinfo else f"{userinfo}:")
    return (
        f"{parts.scheme}://{host}{urllib.parse.quote(target, _PRINTABLE)}",
        f"Basic {b64encode(login).decode()}" if userinfo else None,
    )


class _Manager(urllib3.PoolManager):
    """urllib3 calls `urlopen` again for each redirect, whose target may need another proxy."""

    def urlopen(  # type: ignore[override]
        self, method: str, url: str, redirect: bool = True, **settings: Any
    ) -> urllib3.BaseHTTPResponse:
        # The bytes of a `Location` header have been decoded as Latin-1.
        url = urllib.parse.quote(url, _PRINTABLE, "latin-1")
        manager = _manager_for(url)
        if manager is not self:
            return manager.urlopen(method, url, redirect, **settings)
        return super().urlopen(method, url, redirect, **settings)


class _ProxyManager(_Manager, urllib3.ProxyManager):
    pass


def _manager_for(url: str) -> urllib3.PoolManager:
    # A forked child must not share its parent's sockets.
    key = (os.getpid(), proxy := _proxy_for(url), _proxy_login.get())
    return _managers.get(key) or _managers.setdefault(key, _new_manager(proxy))


def _new_manager(proxy: str | None) -> urllib3.PoolManager:
    if proxy is None:
        return _Manager(maxsize=_KEPT_PER_HOST)
    url, login = split_login(proxy if "://" in proxy else f"http://{proxy}")
    login = login or _proxy_login.get()
    headers = {"Proxy-Authorization": login} if login else {}
    return _ProxyManager(url, proxy_headers=headers, maxsize=_KEPT_PER_HOST)


def _proxy_for(url: str) -> str | None:
    """urllib3 does not read `http_proxy`, `https_proxy` or `no_proxy` itself."""
    parts = urllib.parse.urlsplit(url)
    proxy = urllib.request.getproxies().get(parts.scheme)
    return proxy if proxy and not urllib.request.proxy_bypass(parts.netloc) else None
