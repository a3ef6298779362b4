from concurrent.futures import ThreadPoolExecutor
from threading import Event

from django.test import RequestFactory

from surveys.taking import turns


def test_a_request_that_waits_for_the_database_does_not_stop_the_others():
    is_stalled, may_go_on, served = Event(), Event(), []
    request = RequestFactory().post("/")

    def wait():
        is_stalled.set()
        may_go_on.wait()

    @turns.in_turn
    def view(request, name, work=lambda: None):
        work()
        served.append(name)

    with ThreadPoolExecutor(2) as pool:
        try:
            pool.submit(view, request, "blocked", wait)
            assert is_stalled.wait(30)
            pool.submit(view, request, "quick").result(30)
        finally:
            may_go_on.set()
    assert served == ["quick", "blocked"]
