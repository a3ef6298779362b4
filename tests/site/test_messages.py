"""Pages call a field by its label. Commands and the API call it by the name that they take."""

import pytest
from django.core.exceptions import ValidationError

from accounts.tokens import create_token
from analysis.blocks import blocks
from analysis.samples.sample import Sample
from common.refusals import for_programs, refusal


@pytest.mark.parametrize("key", blocks)
def test_no_option_of_a_block_is_called_by_its_name_on_a_page(survey, key):
    kind = blocks[key].options_form
    form = kind(Sample(survey), dict.fromkeys(kind.base_fields, "\0"))
    for name in form.errors.keys() & form.fields.keys():
        assert form.fields[name].label
        assert not any(message.startswith(f"{name}:") for message in refusal(form).messages)


def test_a_bad_filter_is_explained_in_the_words_of_whoever_gave_it(signed_in, owner, survey):
    page = signed_in.get(f"/surveys/{survey.pk}/results/?score_min=many")
    assert page.context["problems"] == ["Lowest score (%): Enter a number."]
    reply = signed_in.get(
        f"/api/v1/surveys/{survey.pk}/blocks/test-results/?filter=score_min=many",
        headers={"Authorization": f"Bearer {create_token(owner, 'Script')}"},
    )
    assert "score_min: Enter a number." in reply.text


def test_other_errors_reach_a_program_unchanged():
    assert for_programs(ValidationError({"a": "100%"})).message_dict == {"a": ["100%"]}
