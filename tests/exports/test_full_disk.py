import errno

import pyreadstat
import pytest
from django.core.management import CommandError, call_command

from common import disk
from tests.factories import scored_survey


def test_an_spss_file_that_a_full_disk_cut_short_is_not_handed_over(db, tmp_path, monkeypatch):
    def fail(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pyreadstat, "write_sav", lambda frame, path, **details: path.touch())
    monkeypatch.setattr(disk, "TemporaryFile", fail)
    with pytest.raises(CommandError, match="No space left"):
        call_command("export_responses", scored_survey().pk, format="sav", output=tmp_path / "out")
    assert not list(tmp_path.iterdir())
