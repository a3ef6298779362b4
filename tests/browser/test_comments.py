from django.urls import reverse
from playwright.sync_api import expect

from surveys.storing import tags
from tests.factories import add_question, add_rows


def test_comments_are_tagged_by_keyboard_alone(page, sign_in, live_server, survey, owner):
    why = add_question(survey, "long-text", name="Why", points=0)
    add_rows(survey, {"Why": ["Too fast", "Rushed", "Fine"]})
    sign_in(owner)
    page.goto(live_server.url + reverse("survey-comments", args=[survey.pk]))
    page.keyboard.type("jtPace\n")
    expect(page.locator("#comment-1 [aria-pressed=true]")).to_have_text("Pace")
    expect(page.locator("#comment-1")).to_be_focused()
    page.wait_for_load_state()
    with page.expect_response(lambda reply: '"remove"' in (reply.request.post_data or "")):
        page.keyboard.type("j1j11")
    expect(page.locator(".tag-list .num")).to_have_text("2")
    assert sorted(tags.tagged_numbers(why.tags.get())) == [1, 2]
