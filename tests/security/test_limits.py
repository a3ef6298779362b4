from django.test import Client
from django.urls import reverse

from common.throttles import Throttle
from scorelens import middleware


def test_a_visitor_cannot_send_a_large_upload_to_the_api_either(client, db, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    assert client.post(reverse("api-docs"), {"file": "x" * 2000}).status_code == 413


def test_reading_a_public_page_is_limited_for_each_page_and_address(signed_in, survey, monkeypatch):
    monkeypatch.setattr(middleware, "READS", Throttle("reads", "2/minute", shared=False))
    visitor, form = Client(), reverse("take", args=[survey.token])
    assert [visitor.get(form).status_code for _ in range(3)] == [200, 200, 429]
    assert visitor.get(form, REMOTE_ADDR="192.0.2.1").status_code == 200
    assert visitor.get(reverse("calculators")).status_code == 200
    assert signed_in.get(form).status_code == 200


def test_browsers_are_told_not_to_keep_peoples_answers(signed_in, survey):
    for page in ("survey-responses", "survey-gradebook"):
        assert "no-store" in signed_in.get(reverse(page, args=[survey.pk]))["Cache-Control"]
