"""A synthetic questionnaire, saved as four tools would save it."""

import csv
import io
import random

import pandas as pd
import pyreadstat

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
FREQUENCY = ["Never", "Rarely", "Sometimes", "Often", "Always"]
OFF_SCALE = "Not applicable"
GRIDS = {"Teaching": 14, "Support": 13, "Belonging": 13, "Habits": 36}
FACULTIES = ["Arts", "Law", "Science", "Other"]
RANKED = ["Cost", "Location", "Reputation", "Friends"]
TYPED = ["Music", "Nursing, part time", "Joint degree", "Exchange year"]


def answers(people=60):
    """By column. Nobody strongly disagrees about support, or is neutral on the second item."""
    draw, columns = random.Random(13), {}
    for grid, size in GRIDS.items():
        for item in range(1, size + 1):
            points = FREQUENCY if grid == "Habits" else AGREEMENT[grid == "Support" :]
            points = [point for point in points if (item, point) != (2, "Neutral")]
            points += [OFF_SCALE] * (item % 5 == 0 and grid == "Teaching")
            columns[grid, item] = draw.choices(points, k=people)
    columns["Faculty"] = ["Other"] * 4 + draw.choices(FACULTIES[:3], k=people - 4)
    columns["typed"] = TYPED + [""] * (people - 4)
    orders = [draw.sample(range(1, 5), 4) for _ in range(people)]
    for at, item in enumerate(RANKED):
        columns["rank", item] = [order[at] for order in orders]
    for name in ("Gender", "Campus", "Mode", "Level"):
        columns[name] = draw.choices([f"{name} {word}" for word in ("one", "two")], k=people)
    for name in ("Best", "Worst", "Advice"):
        columns[name] = [f"Synthetic remark {n} on {name}" if n % 3 else "" for n in range(people)]
    return columns


def _heading(grid):
    return f"How far does this describe your {grid.lower()}?"


def _statement(grid, item):
    return f"Synthetic statement {item} about {grid.lower()}"


def _csv(*rows_above, columns):
    file = io.StringIO()
    csv.writer(file).writerows([*rows_above, *zip(*columns, strict=True)])
    return file.getvalue().encode()


def plain(columns):
    names = [
        "Faculty_other" if key == "typed" else key if isinstance(key, str) else "{}_{}".format(*key)
        for key in columns
    ]
    ids = range(1, len(columns["typed"]) + 1)
    return _csv(["id", *names], columns=[ids, *columns.values()])


def google(columns):
    columns = dict(columns)
    typed = columns.pop("typed")
    columns["Faculty"] = [a or b for a, b in zip(typed, columns["Faculty"], strict=True)]
    names = [
        key
        if isinstance(key, str)
        else f"Rank your reasons [{key[1]}]"
        if key[0] == "rank"
        else f"{_heading(key[0])} [{_statement(*key)}]"
        for key in columns
    ]
    times = [f"2025/03/14 9:{n % 60:02}:00 AM GMT" for n in range(len(typed))]
    return _csv(["Timestamp", *names], columns=[times, *columns.values()])


def _qualtrics_header(key):
    if key == "typed":
        return "Faculty_4_TEXT", "Your faculty - Other - Text"
    if isinstance(key, str):
        return key, f"Your {key.lower()}"
    if key[0] == "rank":
        return f"Q9_{RANKED.index(key[1]) + 1}", f"Drag your reasons into place - {key[1]}"
    return f"Q{list(GRIDS).index(key[0]) + 1}_{key[1]}", f"{_heading(key[0])} - {_statement(*key)}"


def qualtrics(columns):
    people = len(columns["typed"])
    about = {"StartDate": "2025-03-14 09:00:00", "EndDate": "2025-03-14 09:10:00", "Finished": "1"}
    names, texts = zip(
        *zip(about, about, strict=True), *map(_qualtrics_header, columns), strict=True
    )
    ids = [f'{{"ImportId":"{name}"}}' for name in names]
    cells = [*([cell] * people for cell in about.values()), *columns.values()]
    return _csv(names, texts, ids, columns=cells)


def spss(columns, path):
    frame, texts, labels = {}, {}, {}
    for key, cells in columns.items():
        name, texts[name] = _qualtrics_header(key)
        points = FREQUENCY if key[0] == "Habits" else AGREEMENT if key[0] in GRIDS else None
        if points := FACULTIES if key == "Faculty" else points:
            labels[name] = dict(enumerate(points, 1))
            labels[name] |= {9: OFF_SCALE} if points is AGREEMENT else {}
            cells = list(map({label: code for code, label in labels[name].items()}.get, cells))
        frame[name] = cells
    pyreadstat.write_sav(
        pd.DataFrame(frame), str(path), column_labels=texts, variable_value_labels=labels
    )
    return path.read_bytes()
