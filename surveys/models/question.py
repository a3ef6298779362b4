from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from common.registry import Registry
from common.tokens import new_token
from surveys.models.guards import DesignRow, GuardedQuerySet
from surveys.models.quick_json import QuickJSONField
from surveys.models.survey import Survey

if TYPE_CHECKING:
    from surveys.types.base import QuestionType


@dataclass(frozen=True)
class Option:
    """Answers hold `id`, which is never reused; exports show `code`.

    A `missing` one, such as "Not applicable", is counted, but is in no mean, scale or order.
    """

    id: int
    label: str
    code: int
    pinned: bool = False
    is_other: bool = False
    retired: bool = False
    missing: bool = False
    # An import met it among the answers, and no author listed it.
    from_answers: bool = False
    # Markdown for whoever chose it. It may give the key away, so only a returned result shows it.
    feedback: str = ""

    def as_stored(self) -> dict[str, object]:
        stored = dict(vars(self))
        if not self.feedback:
            del stored["feedback"]
        return stored


# A page asks for each question's options many times, and a frozen class is slow to build.
_option = lru_cache(maxsize=4096)(Option)


@dataclass(frozen=True)
class Part:
    """Something in a question that is answered on its own: a prompt, an item or a blank.

    Its `id` counts from 1 and is never reused. It may have a list of choices of its own.
    """

    id: int
    label: str
    retired: bool = False
    all_choices: tuple[Option, ...] = ()

    @property
    def choices(self) -> list[Option]:
        return [choice for choice in self.all_choices if not choice.retired]


class Treatment(models.TextChoices):
    KEYED = "keyed", _("Scored by its key")
    CREDITED = "credited", _("Everyone credited")
    DROPPED = "dropped", _("Dropped")


question_types: Registry[QuestionType] = Registry("surveys.types")


class PresentQuestions(models.Manager["Question"]):
    def get_queryset(self) -> models.QuerySet[Question]:
        return GuardedQuerySet(self.model, using=self._db).filter(removed=False)


class Question(DesignRow):
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="questions")
    position = models.PositiveIntegerField(default=0)
    type = models.CharField(max_length=20)
    name = models.CharField(max_length=255)
    text = models.TextField(blank=True, max_length=20_000)
    required = models.BooleanField(default=False)
    stored_options = QuickJSONField(default=list, blank=True)
    stored_parts = QuickJSONField(default=list, blank=True)
    order_is_guessed = models.BooleanField(default=False)
    settings = QuickJSONField(default=dict, blank=True)
    # The heading of its Likert grid, whose rows are the neighbours with the same `grid_shape`.
    grid = models.CharField(max_length=500, blank=True)
    # Tells apart two grids that are otherwise alike.
    grid_number = models.PositiveIntegerField(default=0)
    show_if = QuickJSONField(null=True, blank=True)
    explanation = models.TextField(blank=True, max_length=20_000)
    # For markers alone. No respondent or shared page ever shows it.
    marking_notes = models.TextField(blank=True, max_length=20_000)
    # Lines that markers reuse in their comments.
    saved_comments = QuickJSONField(default=list, blank=True)
    topics = QuickJSONField(default=list, blank=True)
    # Shared with its copies in other surveys, even on other installations. It grants no access.
    origin = models.CharField(max_length=32, default=new_token, db_index=True)
    version = models.PositiveIntegerField(default=1, editable=False)
    # Removed with nothing to restore: replaced by one of another type, or waiting to be added.
    superseded = models.BooleanField(default=False, editable=False)
    # Its id in the survey that it was restored from, by which people's orders were drawn.
    former_id = models.PositiveIntegerField(null=True, blank=True, editable=False)
    # When it was last added or restored. Late answers to a survey closed by then never met it.
    offered_at = models.DateTimeField(null=True, blank=True, editable=False)
    # Responses up to this number met an earlier wording, as `surveys.wording` judges that.
    reworded_after = models.PositiveIntegerField(default=0, editable=False)

    # A change to these enters the history, and may need a preview.
    key = QuickJSONField(null=True, blank=True)
    points = models.DecimalField(
        max_digits=9, decimal_places=4, default=Decimal(1), validators=[MinValueValidator(0)]
    )
    penalty = models.DecimalField(
        max_digits=9, decimal_places=4, default=Decimal(0), validators=[MinValueValidator(0)]
    )
    treatment = models.CharField(max_length=10, choices=Treatment, default=Treatment.KEYED)
    removed = models.BooleanField(default=False)
    # As `surveys.models.rubric` describes it.
    rubric = QuickJSONField(default=dict, blank=True)

    objects = PresentQuestions()
    with_removed = GuardedQuerySet["Question"].as_manager()

    # Only on a stand-in from `surveys.traits`: gives its column for an answer table.
    derive: Callable[[Any], Any] | None = None

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["survey", "name"],
                condition=models.Q(removed=False),
                name="question_names_are_distinct",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def kind(self) -> QuestionType:
        return question_types[self.type]

    @property
    def title(self) -> str:
        return self.text or self.name

    @property
    def column(self) -> str:
        """Its key in a response's answers, and its column in the answer table."""
        return str(self.id)

    @property
    def shuffle_id(self) -> int:
        return self.former_id or self.pk

    @property
    def other_column(self) -> str:
        """Where the words typed beside an "Other" option are kept."""
        return f"{self.id}.other"

    @property
    def unread_column(self) -> str:
        """Where what stood in its field at time-up is kept, if that was no valid answer."""
        return f"{self.id}.unread"

    @property
    def asked_column(self) -> str:
        """Where a response says whether it was given this question, if its lineup cannot."""
        return f"{self.id}.asked"

    @property
    def pending_column(self) -> str:
        """True in a response whose answer is not known yet, as with a doubtful mark on paper."""
        return f"{self.id}.pending"

    @property
    def all_options(self) -> list[Option]:
        """Retired options too: nobody is offered those, but stored answers may hold them."""
        return [_option(**stored) for stored in self.stored_options]

    @all_options.setter
    def all_options(self, options: list[Option]) -> None:
        self.stored_options = [option.as_stored() for option in options]

    @property
    def options(self) -> list[Option]:
        return [option for option in self.all_options if not option.retired]

    @property
    def all_parts(self) -> list[Part]:
        """Retired parts too, which stored answers may hold."""
        return [
            Part(p["id"], p["label"], p["retired"], tuple(Option(**c) for c in p["all_choices"]))
            for p in self.stored_parts
        ]

    @all_parts.setter
    def all_parts(self, parts: list[Part]) -> None:
        self.stored_parts = [
            asdict(part) | {"all_choices": [choice.as_stored() for choice in part.all_choices]}
            for part in parts
        ]

    @property
    def parts(self) -> list[Part]:
        return [part for part in self.all_parts if not part.retired]

    @property
    def right_options(self) -> list[int]:
        return list((self.key or {}).get("options", []))

    @property
    def grid_shape(self) -> tuple[object, ...]:
        """What the rows of one grid share. Empty outside a grid."""
        if not self.grid:
            return ()
        return (self.grid, self.grid_number, self.show_if, *(each.label for each in self.options))

    @property
    def earns_credit(self) -> bool:
        """Whether it has a key or is credited to everyone, even if it is removed or dropped."""
        return self.key is not None or self.treatment == Treatment.CREDITED

    @property
    def is_scored(self) -> bool:
        """Whether it counts towards the total while grading is on."""
        return self.earns_credit and not self.removed and self.treatment != Treatment.DROPPED
