"""Keeps credentials out of names and messages.

A library's message may quote a signed URL, a header or a key. So none is passed on: an error
is told by its type, and by the few phrases of it that are known to hold no secret.
"""

import os
import re
from collections.abc import Callable, Iterator
from typing import TypeVar

T = TypeVar("T")

# The second form is a password with a slash in it, as AWS's keys have.
_USERINFO = re.compile(r"^([^/]*://)(?:[^/:\[]*:(?!\d*(?:/|$)).*@|[^/]*@)", re.S)
_SAFE_PHRASES = re.compile(
    r"HTTP Error \d{3}|AWS Error [A-Z_]+|(?<=An error occurred \()\w+(?=\))"
    r"|unexpected keyword argument '\w+'|Unable to locate credentials|Protocol not known"
    r"|CERTIFICATE_VERIFY_FAILED|Name or service not known|Unable to load lib\w+"
    r"|Tunnel connection failed: \d{3}|too many redirects"
)
_KINDS = (FileNotFoundError, PermissionError, TimeoutError, ConnectionError)


class Refusal(OSError):
    """An error in our own words, which hold no secret."""


def without_userinfo(url: str) -> str:
    return _USERINFO.sub(r"\1", url)


def without_secrets(url: str) -> str:
    """A query may hold a signature or a token."""
    return re.split(r"[?#]", without_userinfo(url))[0]


def refuse_url(missing_path: str, reason: str) -> None:
    """Fails if a file is missing because it is a URL. A `Path` has made one slash of its two."""
    if found := re.search(r"([a-zA-Z][a-zA-Z0-9+.-]+):/+(.*)", missing_path, re.S):
        raise FileNotFoundError(f"{without_secrets(f'{found[1]}://{found[2]}')}: {reason}")


def guarded(name: str, action: Callable[[], T]) -> T:
    """Runs `action`. Any error of it becomes an `OSError` that names the file and no secret."""
    try:
        return action()
    except ImportError:
        raise
    except Exception as error:
        failure = _retold(name, error)
    # Out here it has no context, which a traceback would print.
    raise failure


def _retold(name: str, error: Exception) -> OSError:
    if isinstance(error, Refusal):
        return OSError(f"{name}: {error}")
    causes = list(_causes(error))
    facts = [phrase for cause in causes for phrase in _SAFE_PHRASES.findall(str(cause))]
    # The numbers of TLS errors are OpenSSL's, not the system's.
    numbers = [getattr(it, "errno", None) for it in causes if type(it).__module__ != "ssl"]
    facts += [os.strerror(number) for number in numbers if isinstance(number, int) and number > 0]
    kind = next((kind for kind in _KINDS for cause in causes if isinstance(cause, kind)), OSError)
    what = "there is no such file" if kind is FileNotFoundError else "it could not be read"
    return kind(f"{name}: {what} ({', '.join(dict.fromkeys([type(error).__name__, *facts]))})")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: list[BaseException] = []
    waiting = [error]
    while waiting:
        if (cause := waiting.pop()) is not None and cause not in seen:
            seen.append(cause)
            yield cause
            waiting += [cause.__context__, cause.__cause__]
