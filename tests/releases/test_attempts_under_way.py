"""Attempts that were unfinished under 0.1.0, at the moment of the upgrade."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.processes.conftest import install  # noqa: F401


@pytest.mark.parametrize("is_anonymous", [False, True])
def test_a_closed_test_is_dated_and_anonymous_answers_are_not(install, is_anonymous):  # noqa: F811
    site = install()
    shutil.unpack_archive(Path(__file__).parent / "0.1.0" / "data-folder.zip", site.data)
    with closing(sqlite3.connect(site.data / "db.sqlite3", isolation_level=None)) as database:
        database.execute(
            "UPDATE surveys_survey SET status = 'closed', was_closed_as_test = (id = 1), "
            "is_anonymous = ?",
            [is_anonymous],
        )
        site.run("migrate")
        dated = database.execute("SELECT id FROM surveys_survey WHERE called_in_at NOT NULL")
        assert dated.fetchall() == [(1,)]
        [(entries, given)] = database.execute("SELECT entries, given FROM surveys_attempt")
    assert given == "1 2 3 4 5 6 7 8"
    [(stamp, values)] = json.loads(entries).values()
    assert values == ["Half a thought"]
    assert stamp == (1 if is_anonymous else 1798873398925)
