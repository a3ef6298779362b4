"""What a column's header says about it."""

import re

PERSON = r"(student|candidate|respondent|participant|user|person|learner|pupil|employee|sis)"
IDENTIFIER = re.compile(
    rf"{PERSON}|{PERSON}?(id|name|email)"
    rf"|({PERSON}|id|roll|seat|matric|registration)(number|no|nr|code)"
    r"|(first|last|full|given|family|sur|vor|nach)name|(your)?(name|email(address)?)|login"
    r"|matrikel(nummer|nr)|nom|prénom|nombre|apellidos?|nome|naam"
)
SUBMITTED = re.compile(
    r"timestamp|(date|time)?(submitted|completed|taken)(at|on|date|time)?|date(time)?|datum|fecha"
    r"|(submission|completion|test|exam|end)(date|time)|zeitstempel|horodateur|marcatemporal"
)
TOTAL = re.compile(
    r"(grand|overall|final|raw|exam|test)?(total(score|points|marks?)?|score|sum)"
    r"|marks|points|summe|gesamt(punkte)?|totaal|totale"
)
RESULT = re.compile(
    r"(total|score|final|overall|letter)?(percent(age|ile)?|pct|grade|mark|result|average|mean)"
    r"|pass(ed|fail)?|rank|subtotal.*|(part|section)\w{1,3}total|(n|no|number)(correct|right)"
)
MAXIMUM = re.compile(
    r"[\s_]?(?:[(\[](?:/|max\.?|out of|of)?|/|\bmax\.?|\bout of) ?(\d{1,4}(?:[.,]\d\d?)?)"
    r" ?(?:marks?|points?|pts?|p)?[)\]]?$",
    re.I,
)


def names_a_total(header: str) -> bool:
    return bool(TOTAL.fullmatch(_letters(without_maximum(header)))) and "%" not in header


def names_a_result(header: str) -> bool:
    """A total, percentage, grade or the like: worked out from the answers, and not one of them."""
    letters = _letters(without_maximum(header))
    return bool(TOTAL.fullmatch(letters) or RESULT.fullmatch(letters)) or header.strip("()") == "%"


def stated_maximum(header: str) -> str:
    """The 5 of "Q1 (5)", "Q1 /5" or "Q1 [5 marks]"."""
    return found[1] if (found := MAXIMUM.search(header)) else ""


def without_maximum(header: str) -> str:
    return MAXIMUM.sub("", header)


def names_a_person(header: str) -> bool:
    return bool(IDENTIFIER.fullmatch(_letters(header)))


def names_a_time(header: str) -> bool:
    return bool(SUBMITTED.fullmatch(_letters(header)))


def _letters(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())
