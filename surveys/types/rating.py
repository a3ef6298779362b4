from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

from common.text import clean_text
from surveys.models import Question, question_types
from surveys.table.answer_table import AnswerTable
from surveys.table.storage import Floats
from surveys.types.base import Measure, Settings
from surveys.types.choices import option_codes
from surveys.types.figures import Measurement
from surveys.types.inputs import Input
from surveys.types.reading.choices import OptionReader
from surveys.types.single import SingleChoice


@question_types.register
class Rating(SingleChoice):
    """Ordered options whose codes are their values. They are never shuffled."""

    key = "rating"
    position = 30
    label = _("Rating scale")
    description = _("Pick a point on a scale")
    icon = "star"
    reader = OptionReader()
    measure = Measure.ORDINAL
    is_numeric = True
    setting_inputs = (
        Input("low_label", _("Words at the low end")),
        Input("high_label", _("Words at the high end")),
    )
    first_options = ("1", "2", "3", "4", "5")
    first_points = 0

    def clean_settings(self, settings: Mapping[str, Any]) -> Settings:
        ends = ("low_label", "high_label")
        return {end: clean_text(settings[end], 100) for end in ends if settings.get(end)}

    def as_measure(self, question: Question) -> Measurement:
        def values(table: AnswerTable) -> Floats:
            return option_codes(table[question], table.points(question))

        return Measurement(values, is_guessed=question.order_is_guessed)
