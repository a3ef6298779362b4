from typing import Any

import orjson
from django.db import models


class QuickJSONField(models.JSONField[Any, Any]):
    """Read by orjson, for rows that a page loads by the hundred. It is stored as any other.

    A whole number beyond 64 bits comes back as a float.
    """

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        try:
            return None if value is None else orjson.loads(value)
        except orjson.JSONDecodeError:  # Such as a bare value that a query took out of the JSON.
            return super().from_db_value(value, expression, connection)

    def deconstruct(self) -> Any:
        name, _path, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options
