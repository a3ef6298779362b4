"""The real server, with no proxy, under slow clients and heavy analysis."""

import os
import re
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse
from pathlib import Path
from urllib.parse import urlencode

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.processes.classroom import Classroom
from tests.processes.installation import Installation, Visitor
from tests.waiting import until

FORM = "application/x-www-form-urlencoded"
CHUNKED = {"Transfer-Encoding": "chunked"}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds processes through /proc")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("capacity"))
    try:
        yield Classroom(site, rows=200, questions=20, servers=1)
    finally:
        site.stop()


def begin(room, path, headers, start=b""):
    """A connection on which a POST has been sent as far as `start`."""
    connection = socket.create_connection(("127.0.0.1", room.servers[0].port), timeout=60)
    headers = {"Host": "localhost", "Content-Type": FORM} | headers
    lines = [f"POST {path} HTTP/1.1", *(f"{name}: {text}" for name, text in headers.items())]
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + start)
    return connection


def status_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status


def submission(room, receipt):
    return urlencode({"receipt": receipt, "go": "submit"} | room.right).encode()


def is_stored(room, receipt):
    return (receipt,) in room.stored("receipt")


def waiting_bodies(room):
    return list((room.site.data / "tmp").glob("body-*"))


def analysis_processes(room):
    """Below the server are its web processes, below each a fork server, and below that these."""
    processes = [room.servers[0].pid]
    for _ in range(3):
        lists = [file for pid in processes for file in Path(f"/proc/{pid}").glob("task/*/children")]
        processes = [int(child) for file in lists for child in file.read_text().split()]
    return processes


def test_two_hundred_stalled_and_trickling_clients_hold_nobody_up(room):
    paths = [room.link, f"{room.link}save/", "/sign-in/", "/calculators/kr-20/"]
    body = submission(room, "slow".ljust(22, "0"))
    with ExitStack() as stack:
        slow = [
            stack.enter_context(begin(room, path, {"Content-Length": len(body)}, body[:10]))
            for path in paths * 50
        ]
        for place in range(10, 13):
            for connection in slow[:100]:
                connection.sendall(body[place : place + 1])
            assert "/thanks/" in room.submit(f"quick{place}".ljust(22, "0")).url
            assert room.teacher.get(f"/surveys/{room.id}/results/").status == 200
        slow[0].sendall(body[13:])
        assert status_on(slow[0]) in (302, 303)
    assert is_stored(room, "slow".ljust(22, "0"))


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_submission_counts_only_if_all_of_it_arrives(room, is_chunked):
    receipt = f"cut{is_chunked}".ljust(22, "0")
    body = submission(room, receipt)
    headers = CHUNKED if is_chunked else {"Content-Length": len(body)}
    if is_chunked:
        body = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
    for missing in (5, 40):
        with begin(room, room.link, headers, body[:-missing]) as connection:
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(12) in (b"", b"HTTP/1.1 400")
    room.submit(f"after{is_chunked}".ljust(22, "0"))
    assert not is_stored(room, receipt)
    with begin(room, room.link, headers, body) as connection:
        assert status_on(connection) in (302, 303)
    assert is_stored(room, receipt)


def test_a_stranger_cannot_fill_the_disk(room):
    upload = {"Content-Type": MULTIPART_CONTENT}
    with begin(room, "/import/", upload | {"Content-Length": 11 * 2**20}) as connection:
        assert status_on(connection) == 413
    too_long = b"%x\r\n%b" % (2**30, bytes(10 * 2**20 + 1))
    with begin(room, "/import/", upload | CHUNKED, too_long) as connection:
        assert status_on(connection) == 413
    with begin(room, room.link, {"Content-Length": 2**20}, bytes(2**19)):
        until(lambda: waiting_bodies(room))
    until(lambda: not waiting_bodies(room))


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_member_can_send_a_large_upload(room, is_chunked):
    padding = room.site.folder / "padding"
    padding.write_bytes(bytes(12 * 2**20))
    with padding.open("rb") as file:
        body = encode_multipart(BOUNDARY, {"file": file, "name": f"Script {is_chunked}"})
    sent = iter([body]) if is_chunked else body
    page = room.teacher.send("/account/tokens/", sent, {"Content-Type": MULTIPART_CONTENT})
    assert re.search(f"Script {is_chunked}", page.text)
    assert not waiting_bodies(room)


@on_linux
def test_respondents_are_served_while_analysis_never_ends(room):
    pages = [f"/surveys/{room.id}/results/", "/calculators/"] * 10
    with ThreadPoolExecutor(len(pages)) as pool:
        assert {reply.status for reply in pool.map(room.teacher.get, pages)} == {200}
        # Stopped, they are as busy as analysis can ever make them.
        busy = analysis_processes(room)
        assert len(busy) == 3
        try:
            for process in busy:
                os.kill(process, signal.SIGSTOP)
            reports = [pool.submit(room.teacher.get, page) for page in pages]
            form = Visitor(room.servers[0]).get(room.link)
            for file in re.findall(r'"(/static/[^"#]+)', form.text):
                assert Visitor(room.servers[0]).get(file).status == 200
            assert "/thanks/" in room.submit("during".ljust(22, "0")).url
            assert not any(report.done() for report in reports)
        finally:
            for process in busy:
                os.kill(process, signal.SIGCONT)
        assert {report.result().status for report in reports} == {200}


@on_linux
def test_an_analysis_process_that_dies_is_replaced(room):
    assert room.teacher.get("/").status == 200
    for process in analysis_processes(room):
        os.kill(process, signal.SIGKILL)
    until(lambda: not analysis_processes(room))
    assert room.teacher.get("/").status == 200
