from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import CommandError


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """A file to write aside and then move, so that a failure leaves an earlier one as it was."""
    if output.is_symlink() or (output.exists() and not output.is_file()):
        raise CommandError(f"{output} is a folder, link or device. Name a file to write.")
    try:
        with TemporaryDirectory(dir=output.parent) as folder:
            yield (draft := Path(folder, "export"))
            draft.replace(output)
    except OSError as error:
        raise CommandError(f"Cannot write {output}: {error.strerror or error}.") from None
