from pathlib import Path
from typing import Any

from django.core.management.commands import makemessages
from jinja2.ext import extract_from_ast

from scorelens.macros import environment


class BuildFile(makemessages.BuildFile):
    def preprocess(self) -> None:
        """Writes a Jinja file's sentences out as Python, which gettext can read."""
        if not self.path.endswith(".jinja"):
            return super().preprocess()
        parsed = environment().parse(Path(self.path).read_text("utf-8"))
        calls = (
            f"{function}{sentences!r}"
            for _line, function, sentences in extract_from_ast(parsed, babel_style=False)
        )
        Path(self.work_path).write_text("\n".join(calls), "utf-8")
        return None


class Command(makemessages.Command):
    """Also collects the reasons that the statistics give, and leaves out what is not interface."""

    build_file_class = BuildFile
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Undefined"]

    def handle(self, *args: Any, **options: Any) -> None:
        options["ignore_patterns"] = [*options["ignore_patterns"], "benchmarks", "data", "tests"]
        options["extensions"] = options["extensions"] or ["html", "jinja", "py", "txt"]
        options["add_location"] = options["add_location"] or "file"
        super().handle(*args, **options)
