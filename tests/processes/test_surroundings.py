"""The command in the surroundings that operators give it."""

import subprocess
import sys

import pytest

from tests import needs
from tests.processes.installation import ROOT, administrator_of, free_port, wait_for
from tests.waiting import until

EXPORT_IN_A_CHILD_PROCESS = """
from exports import tasks
tasks.SMALL_GRADEBOOK = 0
tasks.start_gradebook(Survey.objects.get(pk=2), User.objects.get(), "csv")
"""
CONNECT = "from scorelens.celery import app; app.connection().ensure_connection(max_retries=0)"


def test_a_job_finds_a_relative_data_folder_and_localhost_can_be_listened_on(install):
    port = free_port()
    site = install(SCORELENS_DATA_DIR="relative-data", SCORELENS_URL=f"http://localhost:{port}")
    server = site.launch([*site.command, "serve"])
    server.url = f"http://localhost:{port}"
    wait_for(server)
    administrator_of(server)
    site.run("shell", "-c", EXPORT_IN_A_CHILD_PROCESS)
    until(lambda: list(site.folder.glob("relative-data/jobs/*/output")))
    assert not (ROOT / "relative-data").exists()


def test_output_is_utf_8_whatever_the_code_page(install):
    site = install(PYTHONIOENCODING="cp1252")
    assert "−" in site.run("shell", "-c", r"print('\N{MINUS SIGN}')")


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files by ulimit")
def test_a_command_says_that_it_cannot_write(install):
    site = install()
    site.command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *site.command]
    assert "must be a writable folder" in site.run("migrate", fails=True)
    (site.data / "secret").write_text("made before the disk filled up")
    assert "The disk is full" in site.run("migrate", fails=True)


def test_an_encrypted_broker_must_prove_who_it_is(install):
    site, port = install(PYTHONPATH=str(ROOT)), free_port()
    certificate = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    openssl = [needs.program("OpenSSL", "openssl"), *certificate, "-keyout", "key", "-out", "crt"]
    subprocess.run(openssl, cwd=site.folder, check=True, capture_output=True)
    tls = ["--tls-port", str(port), "--tls-cert-file", "crt", "--tls-key-file", "key"]
    options = ["--bind", "127.0.0.1", "--port", "0", "--save", "", "--tls-auth-clients", "no"]
    redis = site.launch([needs.redis(), *options, *tls])
    until(lambda: "Ready to accept" in redis.log.read_text())

    def complaint(address):
        environment = site.environment | {"CELERY_BROKER_URL": address}
        command = [sys.executable, "-c", CONNECT]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stderr

    trusting = f"?ssl_ca_certs={site.folder / 'crt'}"
    assert "certificate verify failed" in complaint(f"rediss://localhost:{port}/0")
    assert "certificate verify failed" in complaint(f"amqps://localhost:{port}/")
    assert "mismatch" in complaint(f"rediss://127.0.0.1:{port}/0{trusting}")
    assert complaint(f"rediss://localhost:{port}/0{trusting}") == ""
