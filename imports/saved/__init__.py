"""A whole survey in one zip file, and the copying that duplicating a survey shares with it.

survey.json      the format's version, settings, sections, questions, views, roster, imports,
                 lineups and tags
responses.jsonl  a line for each response
marks.jsonl      a line for each mark that a person gave
images/          the pictures that the texts show
"""

FORMAT = "scorelens-survey"
VERSION = 2
SUFFIX = ".scorelens"
DESIGN, RESPONSES, MARKS = "survey.json", "responses.jsonl", "marks.jsonl"


def image_name(token: str) -> str:
    return f"images/{token}.webp"
