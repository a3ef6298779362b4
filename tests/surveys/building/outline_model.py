"""What a survey should be after each action in the builder, in plain lists and with no database."""

from dataclasses import dataclass, field, replace


@dataclass
class Row:
    """A question or a section. Rows and options are known by numbers that the model gives them."""

    number: int
    type: str
    text: str
    options: dict[int, str] = field(default_factory=dict)
    key: int | None = None
    condition: tuple[int, int] | None = None  # A row, and one of its options.
    grid: int | None = None
    heading: str = ""
    deleted: bool = False


@dataclass
class Model:
    rows: list[Row] = field(default_factory=list)
    # For each respondent, by row: the option that they chose, or what they typed.
    responses: list[dict[int, int | str]] = field(default_factory=list)
    # The label that each of a row's removed options had last.
    retired: dict[tuple[int, int], str] = field(default_factory=dict)
    last_number: int = 0

    def next_number(self):
        self.last_number += 1
        return self.last_number

    def row(self, number):
        return next((row for row in self.rows if row.number == number), None)

    @property
    def questions(self):
        return [row for row in self.rows if row.type != "section" and not row.deleted]

    @property
    def items(self):
        """The rows of each card."""
        items = {}
        for row in self.rows:
            if not row.deleted:
                items.setdefault(row.grid or row.number, []).append(row)
        return list(items.values())

    @property
    def scoring(self):
        return {row.number: row.key for row in self.questions if row.key}

    @property
    def totals(self):
        keys = self.scoring.items()
        return [sum(given.get(row) == key for row, key in keys) for given in self.responses]

    def family(self, row):
        """With the other statements of its grid, deleted ones included."""
        return [each for each in self.rows if each is row or (row.grid and each.grid == row.grid)]

    def source(self, row):
        """The question that decides whether it is shown: one that is there, and comes earlier."""
        earlier = self.questions[: self.questions.index(row)]
        return next((q for q in earlier if row.condition and q.number == row.condition[0]), None)

    def label(self, row, option):
        return row.options.get(option) or self.retired[row.number, option]

    def is_answered(self, row):
        return any(row.number in given for given in self.responses)

    def put(self, rows, after):
        """After the item that holds the row `after`, or at the top."""
        self.rows = [row for row in self.rows if row not in rows]
        place = self.rows.index(self.family(after)[-1]) + 1 if after else 0
        self.rows[place:place] = rows

    def copy(self, row, **changes):
        fresh = {"number": self.next_number(), "options": dict(row.options)}
        return replace(row, **fresh | changes)

    def remove_option(self, row, option):
        self.retired[row.number, option] = row.options.pop(option)
