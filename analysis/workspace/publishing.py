"""Making and ending a view's shared link."""

from django.utils import timezone

from analysis.models import View
from analysis.sample import Sample
from surveys.tokens import new_token


def share_view(view: View) -> None:
    """Shares the responses so far, under the link that the view has or a new one."""
    view.share_token = view.share_token or new_token()
    view.last_shared = int(Sample(view.survey).stored.table.numbers.max(initial=0))
    view.shared_at = timezone.now()
    view.save(update_fields=["share_token", "last_shared", "shared_at"])


def revoke_share(view: View) -> None:
    """The link stops working for good: sharing again makes another."""
    view.share_token = None
    view.save(update_fields=["share_token"])
