"""The limits on requests that wait, with a client and a worker that the test plays itself."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest

from scorelens.serving import reception, waiting
from scorelens.serving.lanes import Lane
from scorelens.serving.messages import Reply, environ_of

KIB = 2**10
SCOPE = {
    "method": "POST",
    "path": "/s/token/",
    "query_string": b"",
    "http_version": "1.1",
    "scheme": "http",
    "server": ("127.0.0.1", 8000),
    "client": ("127.0.0.1", 50000),
    "headers": [],
}


def echo(request):
    body = request.body
    return Reply(200, [], body.read_bytes() if isinstance(body, Path) else body)


def site(worker=echo):
    lane = Lane(worker)
    return reception.Reception(SimpleNamespace(for_path=lambda path: lane))


async def post(application, *pieces, ends=True, pause=0):
    """The reply's status and body."""
    left, sent = list(pieces), []

    async def receive():
        await asyncio.sleep(pause if left else 60)
        return {"type": "http.request", "body": left.pop(0), "more_body": bool(left) or not ends}

    async def send(message):
        sent.append(message)

    await application(SCOPE, receive, send)
    return sent[0]["status"], sent[1]["body"]


def run(story):
    """In a thread of its own, since a browser test leaves an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, story).result()


@pytest.fixture(autouse=True)
def nothing_is_left_on_disk(settings, tmp_path):
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path
    yield
    assert not list(tmp_path.iterdir())


def test_a_long_body_reaches_the_worker_whole():
    pieces = [bytes([n]) * 40 * KIB for n in range(5)]
    assert run(post(site(), *pieces)) == (200, b"".join(pieces))


def test_a_client_that_falls_silent_or_only_trickles_is_sent_away(monkeypatch):
    monkeypatch.setattr(waiting, "MOST_SECONDS_SILENT", 0.05)
    assert run(post(site(), bytes(100 * KIB), ends=False))[0] == 408
    assert run(post(site(), *[b"x"] * 100, pause=0.01))[0] == 408


def test_a_full_room_loses_a_stalled_request_and_not_the_newcomer(monkeypatch):
    monkeypatch.setattr(reception, "ROOM_FOR_REQUESTS", 3 * 64 * KIB)

    async def story():
        application = site()
        stalled = [asyncio.create_task(post(application, b"x", ends=False)) for _ in range(3)]
        await asyncio.sleep(0.01)
        assert await post(application, b"answers") == (200, b"answers")
        assert (await stalled[0])[0] == 408
        assert not any(each.done() for each in stalled[1:])

    run(story())


def test_a_request_that_no_worker_takes_is_refused_and_never_run(monkeypatch):
    monkeypatch.setattr(waiting, "MOST_SECONDS_IN_LINE", 0.05)
    may_finish, seen = Event(), []

    def slow(request):
        seen.append(request.body)
        may_finish.wait(60)
        return echo(request)

    async def story():
        application = site(slow)
        first = asyncio.create_task(post(application, b"first"))
        status, page = await asyncio.create_task(post(application, b"second"))
        may_finish.set()
        assert (status, b"too busy" in page) == (503, True)
        assert await first == (200, b"first")
        assert await post(application, b"third") == (200, b"third")

    run(story())
    assert seen == [b"first", b"third"]


def test_the_bodies_that_a_killed_server_left_are_deleted(tmp_path):
    for name in ("body-old", "body-arriving"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "body-old", (0, 0))
    waiting.delete_abandoned_bodies()
    assert [file.name for file in tmp_path.iterdir()] == ["body-arriving"]
    (tmp_path / "body-arriving").unlink()


def test_a_header_with_underscores_cannot_pass_for_the_one_that_the_proxy_set():
    headers = [(b"x-forwarded-for", b"192.0.2.1"), (b"x_forwarded_for", b"192.0.2.2")]
    assert environ_of(SCOPE | {"headers": headers})["HTTP_X_FORWARDED_FOR"] == "192.0.2.1"
