"""A question of each type, two answers to it, and what must come of them, worked out by hand.

Of a class of 120, 60 give the `first` answer, 40 give the `second`, and 20 leave it blank.
"""

from dataclasses import dataclass, field
from datetime import date

FIRST, SECOND, BLANK = 60, 40, 20


@dataclass(frozen=True)
class Given:
    cell: str  # As a spreadsheet holds it.
    json: object  # As the API takes and returns it.
    form: dict  # By words in a control's label: True to tick it, or what to type or pick.
    credit: float | None  # None while it waits for a marker, or with no key.
    columns: dict  # Its cells in an export with labels, by what follows the question's name.
    shown: tuple = ()  # Words on the marked response, if not the cell itself.


@dataclass(frozen=True)
class Example:
    design: dict  # As the API takes it.
    key: dict | None
    first: Given
    second: Given
    # The summary's counts that are not 0: by answer, by part and answer, or of first places.
    counts: dict = field(default_factory=dict)
    groups: dict = field(default_factory=dict)  # How many a filter on each answer keeps.
    mean: float | None = None
    private: tuple = ()  # Words that no shared link may show.
    is_analysed: bool = True
    # What an author types in a new question's editor to get `design` and `key`, by field.
    editor: dict = field(default_factory=dict)


def picked(label, credit):
    return Given(label, label, {label: True}, credit, {"": label})


def typed(text, credit=None, value=None):
    value = text if value is None else value
    return Given(text, value, {"": text}, credit, {"": value})


def dated(day):
    return Given(day.isoformat(), day.isoformat(), {"": day.isoformat()}, None, {"": day})


def ticked(labels, credit):
    columns = {f"[{label}]": int(label in labels) for label in ("Red", "Green", "Blue", "Grey")}
    return Given("|".join(labels), labels, dict.fromkeys(labels, True), credit, columns, (*labels,))


def paired(pairs, credit, ending, control="{}"):
    cell = "; ".join(f"{part} -> {value}" for part, value in pairs.items())
    form = {control.format(part): value for part, value in pairs.items()}
    columns = {f"[{part}] ({ending})": value for part, value in pairs.items()}
    return Given(cell, pairs, form, credit, columns, (*pairs.values(),))


def ordered(items, credit):
    places = {item: place for place, item in enumerate(items, 1)}
    form = {item: str(place) for item, place in places.items()}
    columns = {f"[{item}] (rank)": place for item, place in places.items()}
    return Given("; ".join(items), items, form, credit, columns, (*items,))


CAPITALS = {"France": "Paris", "Spain": "Madrid", "Italy": "Rome"}
LIFE = ["Egg", "Larva", "Pupa", "Moth"]

EXAMPLES = {
    "single": Example(
        {"options": ["Bergen", "Oslo", "Bodø"]},
        {"options": ["Oslo"]},
        picked("Oslo", 1),
        picked("Bergen", 0),
        counts={"Oslo": 60, "Bergen": 40},
        groups={"Oslo": 60, "Bodø": 0},
        editor={"option_label": ["Bergen", "Oslo", "Bodø"], "key_options": "new1"},
    ),
    "multiple": Example(
        {"options": ["Red", "Green", "Blue", "Grey"]},
        {"options": ["Red", "Blue"], "partial": True},
        ticked(["Red", "Blue"], 1),
        ticked(["Red", "Green", "Blue"], 2 / 2 - 1 / 2),
        counts={"Red": 100, "Green": 40, "Blue": 100},
        groups={"Red": 100, "Green": 40},
        editor={
            "option": ["a", "b", "c", "d"],
            "option_label": ["Red", "Green", "Blue", "Grey"],
            "option_code": [""] * 4,
            "key_options": ["a", "c"],
            "key_partial": "on",
        },
    ),
    "rating": Example(
        {"options": ["Low", "Middling", "High"]},
        {"options": ["High"]},
        picked("High", 1),
        picked("Low", 0),
        counts={"High": 60, "Low": 40},
        groups={"Low": 40},
        mean=(60 * 3 + 40 * 1) / 100,
        editor={"option_label": ["Low", "Middling", "High", "", ""], "key_options": "new2"},
    ),
    "number": Example(
        {},
        {"values": [2], "tolerance": 0.5},
        typed("2.5", 1, 2.5),
        typed("-7.25", 0, -7.25),
        mean=(60 * 2.5 - 40 * 7.25) / 100,
        editor={"key_values": "2", "key_tolerance": "0.5"},
    ),
    "score": Example(
        {},
        {"out_of": 4},
        typed("4", 1, 4),
        typed("1", 1 / 4, 1),
        mean=(60 * 4 + 40 * 1) / 100,
    ),
    "text": Example(
        {},
        {"accepted": ["oslo"]},
        typed("OSLO", 1),
        typed("Zebedee", 0),
        counts={"OSLO": 60, "Zebedee": 40},
        private=("OSLO", "Zebedee"),
        editor={"key_accepted": "oslo"},
    ),
    "long-text": Example(
        {},
        {"by_hand": True},
        typed("Zebedee wrote this."),
        typed("So did Zillah."),
        private=("Zebedee", "Zillah"),
    ),
    "date": Example(
        {},
        None,
        dated(date(1913, 6, 5)),
        dated(date(1914, 2, 28)),
        counts={"1913-06-05": 60, "1914-02-28": 40},
        private=("1913", "1914"),
    ),
    "identifier": Example(
        {},
        None,
        typed("Zebedee"),
        typed("Zillah"),
        private=("Zebedee", "Zillah"),
        is_analysed=False,
    ),
    "matching": Example(
        {"parts": [*CAPITALS], "options": [*CAPITALS.values(), "Oslo"]},
        {"parts": {country: [city] for country, city in CAPITALS.items()}},
        paired(CAPITALS, 1, "match"),
        paired(CAPITALS | {"Italy": "Oslo"}, 2 / 3, "match"),
        counts={
            ("France", "Paris"): 100,
            ("Spain", "Madrid"): 100,
            ("Italy", "Rome"): 60,
            ("Italy", "Oslo"): 40,
        },
        editor={
            "part_label": [*CAPITALS],
            "part_match": [*CAPITALS.values()],
            "distractor": "a",
            "distractor_label": "Oslo",
        },
    ),
    "ordering": Example(
        {"parts": LIFE},
        {"order": LIFE},
        ordered(LIFE, 1),
        # Of six pairs, five are in the right order and one is not.
        ordered(["Larva", "Egg", "Pupa", "Moth"], (5 - 1) / 6),
        counts={"Egg": 60, "Larva": 40},
        editor={"part": ["a", "b", "c", "d"], "part_label": LIFE},
    ),
    "blanks": Example(
        {
            "text": "[blank 1] is on the [blank 2].",
            "parts": [{"label": "2", "choices": ["Seine", "Loire"]}],
        },
        {"parts": {"1": ["Paris"], "2": ["Seine"]}},
        paired({"1": "PARIS", "2": "Seine"}, 1, "blank", "lank {}"),
        paired({"1": "Zebedee", "2": "Seine"}, 1 / 2, "blank", "lank {}"),
        counts={("Blank 1", "PARIS"): 60, ("Blank 1", "Zebedee"): 40, ("Blank 2", "Seine"): 100},
        private=("PARIS", "Zebedee"),
        editor={"text": "[[Paris]] is on the [[*Seine|Loire]]."},
    ),
}
