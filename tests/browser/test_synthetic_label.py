from django.urls import reverse
from playwright.sync_api import expect

from analysis.workspace.publishing import share_view
from imports.demos import install_demos
from tests.factories import make_user


def test_a_demo_says_that_it_is_synthetic_on_screen_and_on_paper(page, sign_in):
    demo = install_demos()[1]
    view = demo.views.get()
    share_view(view)
    sign_in(make_user("administrator", is_superuser=True))
    tabs = ("survey-responses", "survey-results", "survey-analysis", "survey-agreement")
    addresses = [reverse(name, args=[demo.pk]) for name in tabs]
    for address in [*addresses, view.shared_path]:
        page.goto(address)
        for media in ("screen", "print"):
            page.emulate_media(media=media)
            expect(page.get_by_text("Synthetic data", exact=True)).to_be_visible()
