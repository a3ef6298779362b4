from io import BytesIO

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from accounts.models import ApiToken

FORM = "application/x-www-form-urlencoded"
BODIES = {FORM: b"name=Script", MULTIPART_CONTENT: encode_multipart(BOUNDARY, {"name": "Script"})}
CHUNKED = {"CONTENT_LENGTH": "", "HTTP_TRANSFER_ENCODING": "chunked", "wsgi.input_terminated": True}


class BrokenStream(BytesIO):
    def read(self, size):
        if piece := super().read(size):
            return piece
        raise ConnectionResetError


def send(client, kind, stream, environ=None):
    """Asks for a token called Script, of which the server receives only `stream`."""
    environ = {"wsgi.input": stream} | (environ or {})
    return client.generic("POST", "/account/tokens/", BODIES[kind], kind, **environ)


@pytest.mark.parametrize("kind", BODIES)
@pytest.mark.parametrize("stream", [BytesIO, BrokenStream])
def test_a_body_cut_short_changes_nothing(signed_in, kind, stream):
    response = send(signed_in, kind, stream(BODIES[kind][:-3]))
    assert response.status_code == 400
    assert "nothing was changed" in response.text
    assert not ApiToken.objects.exists()


@pytest.mark.parametrize("kind", BODIES)
def test_a_chunked_body_is_read_unless_it_breaks_off(signed_in, kind):
    assert send(signed_in, kind, BrokenStream(BODIES[kind][:-3]), CHUNKED).status_code == 400
    send(signed_in, kind, BytesIO(BODIES[kind]), CHUNKED)
    assert ApiToken.objects.get().name == "Script"


def test_a_chunked_body_is_read_no_further_than_the_limit(signed_in, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, stream = 1000, BytesIO(b"name=" + b"x" * 5000)
    assert send(signed_in, FORM, stream, CHUNKED).status_code == 413
    assert stream.tell() == 1001


@pytest.mark.parametrize(
    "server", [{"wsgi.input_terminated": False}, {"SERVER_SOFTWARE": "Granian"}]
)
def test_a_chunked_body_is_refused_under_a_server_that_cannot_tell_its_end(signed_in, server):
    environ = CHUNKED | server
    assert send(signed_in, FORM, BytesIO(BODIES[FORM]), environ).status_code == 411
