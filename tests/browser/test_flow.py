"""Conditions, endings and templates, as their author and a respondent meet them."""

from django.urls import reverse
from playwright.sync_api import expect

from surveys.models import Survey
from tests.factories import add_question, make_survey
from tests.surveys.building.support import url
from tests.surveys.taking.respondent import add_section, configure, stored


def test_declining_consent_in_a_template_hides_the_rest(page, new_page, sign_in, owner):
    sign_in(owner)
    page.goto(reverse("survey-create"))
    page.get_by_label("Title").fill("Biology 101")
    page.get_by_text("Or start from a template").click()
    page.get_by_role("button", name="Use this").first.click()
    expect(page.get_by_text("Nothing further is asked if Consent is: No")).to_be_visible()
    survey = Survey.objects.get()
    configure(survey, status="open")
    add_section(survey, title="Goodbye", starts_page=True)

    phone = new_page(viewport={"width": 360, "height": 740})
    phone.goto(reverse("take", args=[survey.token]))
    comment = phone.get_by_label("What one thing would you change?")
    comment.fill("Private")
    expect(phone.get_by_role("button", name="Submit")).to_be_hidden()
    phone.get_by_label("No", exact=True).check()
    expect(comment).to_be_hidden()
    expect(phone.get_by_role("button", name="Next")).to_be_hidden()
    phone.get_by_label("Yes", exact=True).check()
    expect(comment).to_have_value("Private")
    phone.get_by_label("No", exact=True).check()
    phone.get_by_role("button", name="Submit").click()
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()
    assert stored(survey) == [{survey.questions.first().column: 2}]


def test_a_section_depends_on_answers_from_two_pages(page, sign_in, owner):
    survey = make_survey(owner, is_graded=False)
    add_question(survey, text="Where?", options=["Town", "Country"])
    add_section(survey, starts_page=True)
    add_question(survey, text="How?", options=["Car", "Bus"])
    add_section(survey, title="Parking")
    add_question(survey, "text", text="Where do you park?")
    sign_in(owner)
    page.goto(url("survey-questions", survey))
    page.get_by_role("heading", name="Parking").click()
    page.get_by_text("More settings").click()
    page.get_by_label("When to show it").select_option(index=1)
    page.get_by_label("Town", exact=True).check()
    page.get_by_label("Another condition").select_option(index=2)
    page.get_by_label("Car", exact=True).check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Shown only if Q1 is: Town, and Q2 is: Car")).to_be_visible()

    page.goto(reverse("take", args=[survey.token]))
    page.get_by_label("Town").check()
    page.get_by_role("button", name="Next").click()
    parking = page.get_by_role("heading", name="Parking")
    page.get_by_label("Bus").check()
    expect(parking).to_be_hidden()
    page.get_by_label("Car").check()
    expect(parking).to_be_visible()
