from pathlib import Path

from django.utils.translation import gettext_lazy as _

from exports.dataset import Dataset
from exports.delimited import write_csv
from exports.formats import formats
from exports.formats.base import Format
from surveys.jobs.progress import Progress


@formats.register
class Csv(Format):
    key = "csv"
    position = 40
    label = _("CSV")
    description = _("One plain table, of any size")
    suffix = ".csv"

    def write(self, dataset: Dataset, path: Path, progress: Progress) -> list[str]:
        write_csv(dataset.table(dataset.spreadsheet_columns), path, progress)
        return []
