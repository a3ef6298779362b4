"""One adapter for each tool whose files we know. To add one, write its module and list it here."""

from imports.sources import (
    canvas,
    google,
    limesurvey,
    microsoft,
    moodle,
    plain,
    qualtrics,
    scorelens,
    surveymonkey,
    zipgrade,
)
from imports.sources.base import Source
from tabular.table import Table

# In the order in which they are tried. The last takes any table.
MODULES = (
    scorelens,
    qualtrics,
    surveymonkey,
    zipgrade,
    canvas,
    moodle,
    google,
    microsoft,
    limesurvey,
    plain,
)
SOURCES: dict[str, Source] = {module.SOURCE.key: module.SOURCE for module in MODULES}


def source_of(table: Table, wanted: str = "") -> Source:
    """The tool that wrote the table. Wanting "plain" turns recognition off."""
    return (
        SOURCES["plain"]
        if wanted == "plain"
        else next(source for source in SOURCES.values() if source.recognises(table))
    )
