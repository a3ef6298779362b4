"""Storing what a respondent sends, for the autosave and the form's own buttons alike."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from surveys.taking import entries, late, limits
from surveys.taking.entries import Entries
from surveys.taking.visit import Visit

logger = logging.getLogger(__name__)


class NotSavedError(Exception):
    """The message tells the respondent why, and what to do."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def writing() -> Iterator[None]:
    """A transaction whose failure can be explained to a respondent."""
    try:
        with transaction.atomic():
            yield
    except entries.TooLargeError:
        message = _("Your answers are over the limit of 2 MB in all. Shorten the longest.")
        raise NotSavedError(message, 413) from None
    except late.ReopenedError:
        raise NotSavedError(_("You have just been given more time. Try again."), 409) from None
    except DatabaseError:
        logger.exception("Could not store a respondent's answers")
        message = _("The server could not store your answers. They are still here: try again.")
        raise NotSavedError(message, 503) from None


def admit(request: HttpRequest, visit: Visit) -> None:
    """Refuses a write to a survey that is not open, or one of too many."""
    if not visit.can_save:
        message = _("This is not open now, so changes to your answers are not stored.")
        raise NotSavedError(message, 409)
    _count(request, visit)


def keep_late(request: HttpRequest, visit: Visit, sent: Entries) -> bool:
    """Whether it held anything new."""
    if not entries.changed(sent):
        return False
    _count(request, visit)
    with writing():
        is_new = late.keep(visit.survey, visit.receipt, sent)
    visit.look_up()
    return is_new


def _count(request: HttpRequest, visit: Visit) -> None:
    if visit.is_stored:
        check_rate(limits.SAVES_PER_ATTEMPT.count(request, visit.receipt))
    else:
        check_rate(limits.NEW_ATTEMPTS.count(request, visit.survey.pk))


def check_whole(is_whole: bool) -> None:
    if not is_whole:
        raise NotSavedError(_("The form did not arrive whole, so nothing was changed."), 400)


def check_rate(is_within: bool) -> None:
    if not is_within:
        raise NotSavedError(_("Too many tries. Wait a minute, then try again."), 429)
