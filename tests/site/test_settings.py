import runpy
import stat
import zoneinfo

import pytest
from django.core.exceptions import ImproperlyConfigured

from common.links import absolute_url
from scorelens.management.commands.serve import default_address


@pytest.fixture
def load(monkeypatch, tmp_path):
    def load(**variables):
        defaults = {"SCORELENS_DATA_DIR": str(tmp_path), "DATABASE_URL": ""}
        for name, value in (defaults | variables).items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("scorelens.settings", run_name="loaded")

    return load


pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules")


def test_the_defaults_are_safe(load, tmp_path):
    first, second = load(), load()
    assert first["DEBUG"] is False
    assert first["SECRET_KEY"] == second["SECRET_KEY"] == (tmp_path / "secret").read_text()
    assert stat.S_IMODE((tmp_path / "secret").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SCORELENS_DEBUG", "perhaps"),
        ("SCORELENS_TIME_ZONE", "Europe/Atlantis"),
        ("SCORELENS_WORKERS", "0"),
        ("SCORELENS_DATA_DIR", __file__),
        ("SCORELENS_URL", "exams.example.org"),
        ("SCORELENS_URL", "https://example.org/exams"),
        ("SCORELENS_URL", "http://example.org:port"),
        ("DATABASE_URL", "mysql://user:hidden@localhost/exams"),
        ("DATABASE_URL", "hidden"),
        ("CELERY_BROKER_URL", "hidden"),
        ("EMAIL_URL", "smtpx://user:hidden@localhost"),
        ("EMAIL_URL", "smtps://user:hidden@localhost:587"),
        ("EMAIL_URL", "hidden"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be") as caught:
        load(**{name: value})
    assert "hidden" not in str(caught.value)


def test_behind_the_proxy_cookies_are_secure_and_links_public(load, settings, client, db):
    for name, value in load(SCORELENS_URL="https://Exams.example.org/").items():
        if name.startswith(("SECURE_", "CSRF_", "SITE_", "ALLOWED_")):
            setattr(settings, name, value)
    proxied = {"Host": "exams.example.org", "X-Forwarded-Proto": "https"}
    response = client.get("/sign-in/", headers=proxied)
    assert response.cookies["csrftoken"]["secure"]
    assert absolute_url(response.wsgi_request, "/s/") == "https://exams.example.org/s/"
    direct = {"Host": "localhost:8000"}
    assert client.get("/sign-in/", headers=direct).url == "https://exams.example.org/sign-in/"
    assert client.get("/health/", headers=direct).status_code == 200


def test_one_address_sets_up_email(load):
    loaded = load(EMAIL_URL="smtp+tls://me%40example.org:p%2Fw@mail.example.org")
    names = ("ENABLED", "HOST_USER", "HOST_PASSWORD", "PORT", "USE_TLS")
    assert [loaded[f"EMAIL_{name}"] for name in names] == [True, "me@example.org", "p/w", 587, True]


def test_smtps_is_encrypted_from_the_start(load):
    loaded = load(EMAIL_URL="smtps://me:word@mail.example.org")
    assert [loaded[f"EMAIL_{name}"] for name in ("PORT", "USE_SSL", "USE_TLS")] == [
        465,
        True,
        False,
    ]


def test_older_names_of_zones_are_known_on_a_system_that_has_none():
    zoneinfo.reset_tzpath([])
    try:
        assert "Asia/Calcutta" in zoneinfo.available_timezones()
    finally:
        zoneinfo.reset_tzpath()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("", ("127.0.0.1", 8000)),
        ("https://exams.example.org", ("127.0.0.1", 8000)),
        ("http://localhost:9000", ("localhost", 9000)),
        ("http://192.0.2.7:8080", ("0.0.0.0", 8080)),
    ],
)
def test_only_a_classroom_address_leaves_loopback(settings, url, address):
    settings.SITE_URL = url
    assert default_address() == address
