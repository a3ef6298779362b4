"""Within a process, respondents' requests run one after another.

Side by side they would only share the interpreter, so each would hold the database's write lock
for twice as long, and a hall that submits at once would wait for seconds.
"""

import threading
from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse

View = Callable[..., HttpResponse]

# A request that takes longer is waiting for the database, perhaps because of another survey.
MOST_SECONDS_TO_WAIT = 0.1

_turn = threading.RLock()


def in_turn(view: View) -> View:
    @wraps(view)
    def waiting(request: HttpRequest, *args: str, **kwargs: str) -> HttpResponse:
        has_turn = _turn.acquire(timeout=MOST_SECONDS_TO_WAIT)
        try:
            return view(request, *args, **kwargs)
        finally:
            if has_turn:
                _turn.release()

    return waiting
