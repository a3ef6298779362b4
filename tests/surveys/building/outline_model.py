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
    condition: tuple[tuple[int, int], ...] = ()  # For each clause, a row and one of its options.
    join: str = "all"
    ends: bool = False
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

    def above(self, row):
        return [each for each in self.rows[: self.rows.index(row)] if not each.deleted]

    def in_force(self, row):
        """The clauses that rest on a question that is there, and comes earlier."""
        earlier = {each.number for each in self.above(row) if each.options}
        return [clause for clause in row.condition if clause[0] in earlier]

    def deciding(self, row):
        """The rows whose conditions a question must meet: its section and itself."""
        headings = [each for each in self.above(row) if each.type == "section" and not each.ends]
        return [] if row.key else [each for each in (*headings[-1:], row) if self.in_force(each)]

    def is_met(self, row, given):
        met = [given.get(source) == option for source, option in self.in_force(row)]
        return bool(met) and {"all": all, "any": any}[row.join](met)

    def is_asked(self, row, given):
        has_ended = any(each.ends and self.is_met(each, given) for each in self.above(row))
        return not has_ended and all(self.is_met(each, given) for each in self.deciding(row))

    @property
    def ends_between_keys(self):
        above = (sum(bool(each.key) for each in self.above(row)) for row in self.rows if row.ends)
        return any(0 < count < len(self.scoring) for count in above)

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
