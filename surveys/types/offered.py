from surveys.models import question_types
from surveys.types.base import QuestionType


def offered_types(*also: QuestionType) -> list[QuestionType]:
    """Those that an author can choose. The others only an import creates."""
    return [kind for kind in question_types.values() if kind.offered or kind in also]
