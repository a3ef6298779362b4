"""CSV in bulk, which a spreadsheet opens as it was written."""

from codecs import BOM_UTF8
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.csv import CSVWriter

from exports.tables import batches, spelt_out
from surveys.jobs.progress import Progress
from tabular.csv_files import defused


def write_csv(table: pa.Table, path: Path, progress: Progress) -> None:
    columns = [_defused(column.combine_chunks()) for column in table.columns]
    table = pa.table(columns, list(map(defused, table.column_names)))
    with path.open("wb") as file:
        file.write(BOM_UTF8)  # Without it, Excel assumes a legacy encoding.
        with CSVWriter(file, spelt_out(table.schema)) as writer:
            for batch in batches(table, progress):
                writer.write_batch(batch)


def _defused(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        return pa.DictionaryArray.from_arrays(column.indices, _defused(column.dictionary))
    if not pa.types.is_string(column.type):
        return column
    # Only a text that starts with neither a letter nor a digit needs a closer look.
    odd = pc.invert(pc.utf8_is_alnum(pc.utf8_slice_codeunits(column, 0, 1))).fill_null(False)
    safe = pa.array(map(defused, column.filter(odd).to_pylist()), pa.string())
    return pc.replace_with_mask(column, odd, safe)
