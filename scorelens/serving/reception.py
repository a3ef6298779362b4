"""The ASGI application that `serve` runs. It waits for clients, so that no worker has to."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing
from http import HTTPStatus
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse

from scorelens import errors
from scorelens.bodies import IS_ENQUIRY, IS_WHOLE
from scorelens.serving.lanes import Lanes, WorkerDiedError
from scorelens.serving.messages import Environ, Reply, Request, environ_of
from scorelens.serving.waiting import Room, Waiting

logger = logging.getLogger(__name__)

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# For each web process: 4,096 short requests, and apart from them two of the largest uploads.
ROOM_FOR_REQUESTS = 256 * 2**20
ROOM_FOR_UPLOADS = 5 * 2**29


class Reception:
    def __init__(self, lanes: Lanes) -> None:
        self._lanes = lanes
        self._requests, self._uploads = Room(ROOM_FOR_REQUESTS), Room(ROOM_FOR_UPLOADS)

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        try:
            with closing(Waiting(self._requests)) as waiting:
                reply = await self._serve(environ, receive, waiting)
        except (WorkerDiedError, OSError):
            logger.exception("A request could not be answered")
            reply = _refusal(environ, errors.server_error)
        headers = [(name.encode(), text.strip().encode("latin-1")) for name, text in reply.headers]
        await send({"type": "http.response.start", "status": reply.status, "headers": headers})
        if isinstance(reply.body, Path):
            await send({"type": "http.response.pathsend", "path": str(reply.body)})
        else:
            await send({"type": "http.response.body", "body": reply.body})

    async def _serve(self, environ: Environ, receive: Receive, waiting: Waiting) -> Reply:
        lane, body = self._lanes.for_path(environ["PATH_INFO"]), None
        try:
            async with waiting.patience:
                if refusal := await self._receive(environ, receive, waiting):
                    return refusal
                body = waiting.join_line()
                whole = environ | {"CONTENT_LENGTH": str(waiting.size), IS_WHOLE: True}
                reply = await lane.start(Request(whole, body))
        except TimeoutError:
            return _refusal(environ, errors.too_slow if body is None else errors.busy)
        waiting.leave()
        return await reply

    async def _receive(self, environ: Environ, receive: Receive, waiting: Waiting) -> Reply | None:
        """Fills `waiting` with the whole body, or else returns a refusal."""
        stated = int(environ.get("CONTENT_LENGTH", 0))
        allowed, piece, has_more = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, b"", True
        while True:
            if (size := max(stated, waiting.size + len(piece))) > allowed:
                if refusal := await self._refusal_of_upload(environ, size):
                    return refusal
                allowed = settings.UPLOAD_MAX_SIZE
                waiting.move_to(self._uploads)
            waiting.add(piece)
            if not has_more:
                return _refusal(environ, errors.incomplete) if waiting.size < stated else None
            message = await receive()
            if message["type"] == "http.disconnect":
                return _refusal(environ, errors.incomplete)
            piece, has_more = message["body"], message["more_body"]

    async def _refusal_of_upload(self, environ: Environ, size: int) -> Reply | None:
        """Only the site knows who is signed in, so it is asked before the body is stored."""
        enquiry = Request(environ | {"CONTENT_LENGTH": str(size), IS_ENQUIRY: True})
        reply = await (await self._lanes.respondents.start(enquiry))
        return None if reply.status == HTTPStatus.CONTINUE else reply


def _refusal(environ: Environ, error: Callable[[HttpRequest], HttpResponse]) -> Reply:
    response = error(WSGIRequest(environ | {"wsgi.input": BytesIO()}))
    headers = [*response.items(), ("Cache-Control", "no-store"), ("Connection", "close")]
    return Reply(response.status_code, headers, response.content)
