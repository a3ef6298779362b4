import datetime as dt
import io

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from django.core.management import CommandError

from surveys.models import Survey
from tabular.dates import is_moment, parse_moment
from tests.imports.support import cells, command, imported, reviewed, times

pytestmark = pytest.mark.django_db


def stamped(zone):
    return f"Timestamp,Q1\n2025/06/14 1:00:00 PM {zone},A\n"


@pytest.mark.parametrize(
    ("name", "stated", "utc"),
    [
        ("EST", "", "18:00"),
        ("CST", "", "19:00"),
        ("BST", "", "12:00"),
        ("AEST", "", "03:00"),
        ("CST", "Asia/Shanghai", "05:00"),
        ("IST", "Asia/Kolkata", "07:30"),
        ("IST", "Europe/Dublin", "12:00"),
        ("", "Europe/Oslo", "11:00"),
    ],
)
def test_a_named_zone_is_applied(name, stated, utc):
    assert times(imported(stamped(name), dialect={"time_zone": stated}))[0][11:16] == utc


def test_a_name_that_two_countries_use_is_pointed_out():
    assert "CST is read as UTC-06:00" in reviewed(stamped("CST")).plan.doubts[0].message


def test_a_name_that_could_be_anywhere_is_asked_about(tmp_path):
    (path := tmp_path / "a.csv").write_text(stamped("IST"))

    with pytest.raises(CommandError, match="--time-zone"):
        command("import_responses", path)
    command("import_responses", path, "--time-zone", "Asia/Kolkata")

    assert times(Survey.objects.get()) == ["2025-06-14T07:30:00+00:00"]


@pytest.mark.parametrize("cell", ["00:10:00", "March 2025", "14 March", "10h 20m 30s", "3 of 14"])
def test_no_part_of_a_date_is_taken_from_today(cell):
    assert not is_moment(cell)


@pytest.mark.parametrize(
    "day", ["14 de marzo de 2025", "vendredi 14 mars 2025,", "14 марта 2025", "2025年03月14日"]
)
def test_a_month_may_be_named_in_any_language(day):
    assert parse_moment(f"{day} 10:05").isoformat() == "2025-03-14T10:05:00"


def test_a_workbooks_durations_may_be_longer_than_a_day():
    book = openpyxl.Workbook()
    for row in (["Took"], [dt.timedelta(hours=26, seconds=10)], [dt.timedelta(minutes=10)]):
        book.active.append(row)
    book.save(saved := io.BytesIO())

    assert cells(imported(saved.getvalue()), "Took") == ["26:00:10", "00:10:00"]


@pytest.mark.parametrize(
    ("shown_as", "seconds", "expected"),
    [
        ("MOYR8", 86400 * 157772, "2014-10-01"),
        ("SDATE10", 86400 * 157772, "2014-10-01"),
        ("DTIME12", 93610, "26:00:10"),
        ("DATETIME20", 6.3e12, "6300000000000"),
    ],
)
def test_an_spss_format_says_what_its_seconds_are(tmp_path, shown_as, seconds, expected):
    frame = pd.DataFrame({"when": [float(seconds)]})
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_format={"when": shown_as})

    entry = reviewed((tmp_path / "a.sav").read_bytes()).plan.entries[0]

    assert entry.cells[0] == expected
