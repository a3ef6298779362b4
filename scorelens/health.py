from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from common import disk


@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """The broker is left out: respondents and jobs both carry on without it."""
    if not disk.has_room():
        return JsonResponse({"status": "disk full"}, status=503)
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
