import pytest

from common.throttles import WRONG_ACCESS_CODES, Throttle, client_address, throttled


def test_a_lecture_hall_can_each_mistype_the_access_code(rf):
    request = rf.post("/")
    assert all(WRONG_ACCESS_CODES.count(request, 1) for _ in range(299))
    assert not WRONG_ACCESS_CODES.exceeded(request, 1)
    assert not WRONG_ACCESS_CODES.exceeded(request, 1)
    WRONG_ACCESS_CODES.count(request, 1)
    assert WRONG_ACCESS_CODES.exceeded(request, 1)
    assert not WRONG_ACCESS_CODES.exceeded(request, 2)


def test_a_public_view_is_limited_for_visitors_only(client, owner):
    view = throttled(Throttle("test", "1/hour"))(lambda request: "served")
    request = client.get("/health/").wsgi_request
    assert view(request) == "served"
    assert view(request).status_code == 429
    request.user = owner
    assert view(request) == "served"


@pytest.mark.parametrize(
    ("added", "address"),
    [
        ("192.0.2.2", "192.0.2.2"),
        ("192.0.2.2:50123", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::1"),
        ("[2001:db8::1]:50123", "2001:db8::1"),
        ("fe80::1%eth0", "fe80::1"),
        ("unknown", "127.0.0.1"),
    ],
)
def test_behind_the_proxy_only_its_own_entry_is_believed(rf, settings, added, address):
    settings.REST_FRAMEWORK = settings.REST_FRAMEWORK | {"NUM_PROXIES": 1}
    request = rf.get("/", HTTP_X_FORWARDED_FOR=f"192.0.2.1, {added}")
    assert client_address(request) == address
