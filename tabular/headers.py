"""What a column's header says about it."""

import re
from collections import Counter

PERSON = r"(student|candidate|respondent|participant|user|person|learner|pupil|employee|sis)"
IDENTIFIER = re.compile(
    rf"{PERSON}s?|{PERSON}?(id|names?|email)"
    rf"|({PERSON}|id|roll|seat|matric|reg|registration|admission|index)(number|num|no|nr|code)"
    r"|(first|last|full|given|family|sur|vor|nach)name|(your)?(name|email(address)?)|login"
    r"|matrikel(nummer|nr)|nom|prénom|nombre|apellidos?|nome|naam"
)
# These may also head a question, so they count only over cells that all differ.
COUNTER = re.compile(
    r"#|no?|nr|num(ber)?|s[lr]?no?|serial|row|index|roll|(case|subject)(id|no|number)?"
)
DETAIL = re.compile(
    r"(tutor|teaching)?(class|group|section|form|set|stream|cohort|year|level)s?|yeargroup"
    r"|age|sex|gender|school|teacher|tutor|room|period|term|version|attempt|duration|time(taken)?"
    r"|klasse|gruppe|classe|groupe|clase|grupo|klas"
)
SUBMITTED = re.compile(
    r"timestamp|(date|time)?(submitted|completed|taken)(at|on|date|time)?|date(time)?|datum|fecha"
    r"|(submission|completion|test|exam|end)(date|time)|zeitstempel|horodateur|marcatemporal"
)
TOTAL = re.compile(
    r"(grand|overall|final|raw|exam|test)?(totals?(score|points|marks?|correct)?|score|sum)"
    r"|marks|points|summe|gesamt(punkte)?|totaal|totale|σ"
)
RESULT = re.compile(
    r"(total|score|final|overall|letter)?(percent(age|ile)?|pct|grade|mark|result|average|avg|mean)"
    r"|(average|avg|mean)(score|mark)|percentcorrect"
    r"|pass(ed|fail)?|rank|subtotal.*|(part|section)\w{1,3}total|(n|no|number)(correct|right)"
)
MAXIMUM = re.compile(
    r"[\s_]?(?:[(\[](?:/|max\.?|out of|of)?|/|\bmax\.?|\bout of) ?(\d{1,4}(?:[.,]\d\d?)?)"
    r" ?(?:marks?|points?|pts?|p)?[)\]]?$",
    re.I,
)
STEM = re.compile(r"[\W_]?\d{1,9}[a-z]?\]?$|(?:^|[\W_])[a-z]$")
LONGEST = 60  # No header that says what it is runs longer.


def names_a_total(header: str) -> bool:
    return bool(TOTAL.fullmatch(_letters(without_maximum(header)))) and "%" not in header


def names_a_result(header: str) -> bool:
    """A total, percentage, grade or the like: worked out from the answers, and not one of them."""
    letters = _letters(without_maximum(header))
    return bool(TOTAL.fullmatch(letters) or RESULT.fullmatch(letters)) or header.strip("()") == "%"


def stated_maximum(header: str) -> str:
    """The 5 of "Q1 (5)", "Q1 /5" or "Q1 [5 marks]"."""
    return found[1] if (found := MAXIMUM.search(header)) else ""


def is_maximum(cell: str) -> bool:
    """Such as "/5" or "(5)", with no more to it."""
    return bool(MAXIMUM.fullmatch(cell))


def without_maximum(header: str) -> str:
    return MAXIMUM.sub("", header)


def names_a_person(header: str) -> bool:
    return bool(IDENTIFIER.fullmatch(_letters(header)))


def names_a_time(header: str) -> bool:
    return bool(SUBMITTED.fullmatch(_letters(header)))


def names_a_counter(header: str) -> bool:
    is_id = header.casefold().endswith((" id", "_id"))
    return is_id or bool(COUNTER.fullmatch(_letters(header) or header))


def names_a_detail(header: str) -> bool:
    """Something known about a person or a sitting, such as the class."""
    return bool(DETAIL.fullmatch(_letters(header))) or names_a_time(header)


def says_what_it_is(header: str) -> bool:
    tests = (names_a_person, names_a_counter, names_a_result, names_a_detail)
    return any(test(header) for test in tests)


def stem(header: str) -> str:
    """What Q1, Q2 and Q3a have in common."""
    return STEM.sub("", without_maximum(header).casefold())


def series(headers: list[str], among: list[int]) -> list[int]:
    """The positions of the headers that are numbered alike, if most are; else none."""
    stems = {at: stem(headers[at]) for at in among if headers[at]}
    sizes = Counter(stems.values())
    numbered = [at for at, found in stems.items() if sizes[found] > 1]
    return numbered if 2 * len(numbered) > len(among) else []


def _letters(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold()) if len(header) <= LONGEST else "?"
