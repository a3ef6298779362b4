"""Any sequence of actions in the builder leaves the survey as a simple model says it should."""

import re
from copy import deepcopy
from html import unescape

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from analysis.samples.sample import Sample
from surveys import answers
from surveys.conditions import clauses
from surveys.models import Question, Survey
from tests.factories import make_survey
from tests.surveys.building.outline_model import Model, Row
from tests.surveys.building.support import open_editor, post, save, url
from tests.surveys.taking.respondent import Respondent

TYPES = ["single", "multiple", "text"]
# Each is taken modulo the number of things that there are to choose from.
PICK = st.integers(0, 11)
JOIN = st.sampled_from(["all", "any"])
ACCEPT = st.sampled_from([True, True, False])


def pick(things, number):
    things = list(things)
    return things[number % len(things)]


def needs(things):
    return precondition(lambda self: things(self.model))


def singles(model):
    return [row for row in model.questions if not row.grid]


def choices(model):
    return [row for row in singles(model) if row.options]


def grids(model):
    return [item for item in model.items if item[0].grid]


def deleted(model):
    return [row for row in model.rows if row.deleted]


class Builder(RuleBasedStateMachine):
    def __init__(self, client, owner):
        super().__init__()
        self.client, self.survey = client, make_survey(owner)
        self.model, self.ids = Model(), {}

    # Each action changes the model, sends what a browser would, and hands the reply to `settle`.

    def begin(self):
        self.earlier = deepcopy(self.model)
        return self.model

    def settle(self, reply, accept=True, *, refused=False):
        wanted, self.model = self.model, self.earlier
        self.model.last_number = wanted.last_number
        refused = refused or wanted.ends_between_keys
        assert reply.status_code in ((400, 422) if refused else (200,))
        if refused:
            return
        was = self.model.scoring
        needs_preview = bool(was and self.model.responses and was != wanted.scoring)
        assert ("HX-Redirect" in reply) == needs_preview
        if needs_preview:
            self.agrees_with_the_model()
            assert "Apply change" in self.client.get(reply["HX-Redirect"]).text
            decided = self.client.post(reply["HX-Redirect"], {"note" if accept else "discard": ""})
            assert decided.status_code == 302
            if not accept:
                return
        self.model = wanted
        stored = [f"s{section.pk}" for section in self.survey.sections.all()]
        stored += [f"q{question.pk}" for question in self.survey.questions.all()]
        new_rows = [row.number for row in wanted.rows if row.number not in self.ids]
        new_keys = [key for key in stored if key not in self.ids.values()]
        self.ids |= dict(zip(new_rows, new_keys, strict=True))

    def stored(self, row):
        return Question.with_removed.get(pk=self.ids[row.number][1:])

    def option_id(self, row, option):
        label = self.model.label(row, option)
        return next(each.id for each in self.stored(row).all_options if each.label == label)

    def editor(self, row):
        return open_editor(self.client, self.survey, item=self.ids[row.number])

    def save(self, values, **changes):
        return save(self.client, self.survey, values, **changes)

    def words(self):
        return f"Words {self.model.next_number()}"

    def new_options(self):
        return {self.model.next_number(): self.words() for _ in range(3)}

    def add(self, rows, place, values, accept=True, **typed):
        after = pick([None, *(item[0] for item in self.model.items)], place)
        self.model.put(rows, after)
        typed["after"] = self.ids[after.number] if after else ""
        self.settle(self.save(values, **typed), accept)

    @staticmethod
    def typed_options(row):
        """For a question whose options are all new."""
        return {
            "option": [f"new{option}" for option in row.options],
            "option_label": list(row.options.values()),
            "option_code": [""] * len(row.options),
            "key_options": [f"new{row.key}"] if row.key else [],
        }

    @initialize(moved=PICK, place=PICK)
    def start_with_some_of_everything(self, moved, place):
        """Faults hide behind deletions, which a short run would seldom reach from nothing."""
        self.add_question("single", False, 0, True)
        self.add_question("single", False, 1, True)
        self.add_question("text", False, 2, True)
        self.add_grid(3)
        self.add_question("single", True, 4, True)
        self.set_condition(which=2, on=[0], option=0, join="all")
        self.set_condition(which=3, on=[0, 1], option=1, join="any")
        self.add_section(3)
        self.set_condition(which=3, on=[0, 1], option=place, join="all")
        self.add_ending(on=0, option=moved)
        self.respond(0)
        self.respond(1)
        self.edit_grid(which=0, drop=moved, grow=True, reword=False)
        self.move(which=3, place=place)
        self.delete(moved, True)

    def teardown(self):
        """After any run, saving a card untouched loses nothing, and everything comes back."""
        for item in self.model.items:
            self.begin()
            self.settle(self.save(self.editor(item[0])))
        for ending in [row for row in self.model.rows if row.ends]:  # It could bar a return.
            self.delete([item[0].number for item in self.model.items].index(ending.number), True)
        while deleted(self.model):
            self.restore(0, True)
        self.agrees_with_the_model()

    @rule(type=st.sampled_from(TYPES), keyed=st.booleans(), place=PICK, accept=ACCEPT)
    def add_question(self, type, keyed, place, accept):
        model = self.begin()
        row = Row(model.next_number(), type, self.words())
        if type != "text":
            row.options = self.new_options()
            row.key = min(row.options) if keyed else None
        values = open_editor(self.client, self.survey, new="question", preset=type)
        self.add([row], place, values, accept, text=row.text, **self.typed_options(row))

    @rule(place=PICK)
    def add_grid(self, place):
        """All grids begin alike, which is when two could be taken for one."""
        model = self.begin()
        grid, scale = model.next_number(), {-1: "Low", -2: "High"}
        rows = [
            Row(model.next_number(), "rating", self.words(), dict(scale), grid=grid, heading="Rate")
            for _ in range(2)
        ]
        self.add(
            rows,
            place,
            open_editor(self.client, self.survey, new="grid"),
            grid="Rate",
            statement_text=[row.text for row in rows],
            **self.typed_options(rows[0]),
        )

    @rule(place=PICK)
    def add_section(self, place):
        model = self.begin()
        row = Row(model.next_number(), "section", self.words())
        values = open_editor(self.client, self.survey, new="section")
        self.add([row], place, values, title=row.text)

    @needs(singles)
    @rule(which=PICK)
    def reword(self, which):
        model = self.begin()
        row = pick(singles(model), which)
        row.text = self.words()
        row.options = {option: self.words() for option in row.options}
        typed = {"text": row.text, "option_label": list(row.options.values())}
        self.settle(self.save(self.editor(row), **typed))

    @needs(choices)
    @rule(which=PICK, option=PICK, drop=st.booleans(), accept=ACCEPT)
    def rekey(self, which, option, drop, accept):
        """With `drop`, its first option goes in the same edit, whether or not that was right."""
        model = self.begin()
        row = pick(choices(model), which)
        values = self.editor(row)
        if drop and len(row.options) > 1:
            model.remove_option(row, next(iter(row.options)))
            values |= {name: values[name][1:] for name in ("option", "option-label", "option-code")}
        row.key, row.text = pick(row.options, option), self.words()
        typed = {"graded": "on", "key_options": self.option_id(row, row.key), "text": row.text}
        self.settle(self.save(values, **typed), accept, refused=bool(row.condition))

    @needs(lambda model: model.items)
    @rule(which=PICK, on=st.lists(PICK, max_size=3), option=PICK, join=JOIN)
    def set_condition(self, which, on, option, join):
        model = self.begin()
        first = pick(model.items, which)[0]
        earlier = [row for row in model.above(first) if row.options]
        sources = [pick(earlier, each) for each in on if earlier]
        for row in model.family(first):
            row.join = join
            row.condition = tuple(
                (source.number, pick(source.options, option + place))
                for place, source in enumerate(sources)
            )
        reply = self.save(self.editor(first) | self.typed_condition(first))
        self.settle(reply, refused=bool(first.key) if sources else first.ends)

    def typed_condition(self, row):
        typed = {"show_if": [], "show_if-join": row.join}
        for place, (number, option) in enumerate(row.condition):
            source = self.model.row(number)
            typed["show_if"].append(pk := self.stored(source).pk)
            typed[f"show_if-{pk}" + f"-{place}" * bool(place)] = self.option_id(source, option)
        return typed

    @needs(choices)
    @rule(on=PICK, option=PICK)
    def add_ending(self, on, option):
        model = self.begin()
        source = pick(choices(model), on)
        condition = ((source.number, pick(source.options, option)),)
        row = Row(model.next_number(), "section", "", condition=condition, ends=True)
        model.put([row], source)
        values = open_editor(self.client, self.survey, new="section", preset="ending")
        self.settle(self.save(values | self.typed_condition(row), after=self.ids[source.number]))

    @needs(singles)
    @rule(which=PICK, type=PICK, accept=ACCEPT)
    def retype(self, which, type, accept):
        model = self.begin()
        old = pick(singles(model), which)
        new = model.copy(old, type=pick([each for each in TYPES if each != old.type], type))
        values = self.editor(old) | {"type": new.type}
        followers = [row for row in model.rows if old.number in dict(row.condition)]
        if new.type == "text":
            new.options, new.key = {}, None
        else:
            for row in followers:
                row.condition = tuple(
                    (new.number if n == old.number else n, option) for n, option in row.condition
                )
        model.retired |= {
            (new.number, option): label
            for (number, option), label in model.retired.items()
            if number == old.number
        }
        typed = {}
        if new.type != "text" and not old.options:
            new.options = self.new_options()
            typed = self.typed_options(new)
        model.rows[model.rows.index(old)] = new
        strands = new.type == "text" and any(not row.deleted for row in followers)
        refused = model.is_answered(old) or strands
        self.settle(self.save(values, **typed), accept, refused=refused)

    @needs(grids)
    @rule(which=PICK, drop=st.none() | PICK, grow=st.booleans(), reword=st.booleans())
    def edit_grid(self, which, drop, grow, reword):
        model = self.begin()
        rows = pick(grids(model), which)
        values = self.editor(rows[0])
        if reword:
            heading, scale = self.words(), {option: self.words() for option in rows[0].options}
            for row in model.family(rows[0]):
                row.heading, row.options = heading, dict(scale)
        if drop is not None and len(rows) > 1:
            rows.pop(drop % len(rows)).deleted = True
        tokens = [self.ids[row.number][1:] for row in rows]
        if grow:
            rows.append(model.copy(rows[0], text=self.words()))
            model.put(rows[-1:], rows[0])
        reply = self.save(
            values,
            grid=rows[0].heading,
            statement=tokens + ["new"] * grow,
            statement_text=[row.text for row in rows],
            statement_name=[""] * len(rows),
            option_label=list(rows[0].options.values()),
        )
        self.settle(reply)

    @needs(lambda model: model.items)
    @rule(which=PICK, place=PICK)
    def move(self, which, place):
        model = self.begin()
        first = pick(model.items, which)[0]
        after = pick([None, *(item[0] for item in model.items if item[0] is not first)], place)
        model.put(model.family(first), after)
        keys = {"item": self.ids[first.number], "after": self.ids[after.number] if after else ""}
        self.settle(post(self.client, "outline-move", self.survey, **keys))

    @needs(lambda model: model.items)
    @rule(which=PICK, accept=ACCEPT)
    def delete(self, which, accept):
        model = self.begin()
        rows = pick(model.items, which)
        for row in rows:
            row.deleted = True
        if rows[0].type == "section":
            model.rows.remove(rows[0])
        key = self.ids[rows[0].number]
        self.settle(post(self.client, "outline-delete", self.survey, item=key), accept)

    @needs(deleted)
    @rule(which=PICK, accept=ACCEPT)
    def restore(self, which, accept):
        model = self.begin()
        row = pick(deleted(model), which)
        row.deleted = False
        pk = self.stored(row).pk
        self.settle(post(self.client, "outline-restore", self.survey, question=pk), accept)

    @needs(lambda model: model.items)
    @rule(which=PICK, accept=ACCEPT)
    def duplicate(self, which, accept):
        model = self.begin()
        rows = pick(model.items, which)
        grid = rows[0].grid and model.next_number()
        model.put([model.copy(row, grid=grid) for row in rows], rows[0])
        key = self.ids[rows[0].number]
        self.settle(post(self.client, "outline-duplicate", self.survey, item=key), accept)

    @needs(lambda model: model.questions)
    @rule(choice=PICK)
    def respond(self, choice):
        """Everything is answered, and only what was asked may be kept."""
        sent, kept = {}, {}
        for place, row in enumerate(self.model.questions):
            given = pick(row.options, choice + place) if row.options else self.words()
            sent[self.ids[row.number]] = self.option_id(row, given) if row.options else given
            if self.model.is_asked(row, kept):
                kept[row.number] = given
        Respondent(self.survey).press("submit", sent)
        self.model.responses.append(kept)

    @invariant()
    def agrees_with_the_model(self):
        survey = Survey.objects.get(pk=self.survey.pk)
        self.check_questions(survey)
        self.check_answers(survey)
        self.check_pages(survey)

    def check_questions(self, survey):
        model, by_id = self.model, Question.with_removed.filter(survey=survey).in_bulk()
        for row, question in zip(model.questions, survey.questions.all(), strict=True):
            found = (f"q{question.pk}", question.type, question.text, question.grid)
            assert found == (self.ids[row.number], row.type, row.text, row.heading)
            assert [option.label for option in question.options] == list(row.options.values())
            right = [row.options[row.key]] if row.key else []
            assert labels(question, question.right_options) == right
            stored = clauses(question.show_if)
            for clause, (number, option) in zip(stored, row.condition, strict=True):
                if source := model.row(number):
                    assert f"q{clause['question']}" == self.ids[number]
                    chosen = labels(by_id[clause["question"]], clause["options"])
                    assert chosen == [model.label(source, option)]

    def check_answers(self, survey):
        model, questions = self.model, list(survey.questions.all())
        for given, response in zip(model.responses, survey.responses.all(), strict=True):
            for row, question in zip(model.questions, questions, strict=True):
                wanted = given.get(row.number, "")
                wanted = model.label(row, wanted) if isinstance(wanted, int) else wanted
                assert answers.display(question, response.answers) == wanted
        counted = Sample(survey).counted
        assert counted.scores.totals.tolist() == model.totals
        for row, question in zip(model.questions, questions, strict=True):
            asked = [row.number in given for given in model.responses]
            assert counted.table.asked(question).tolist() == asked

    def check_pages(self, survey):
        model, ids = self.model, self.ids
        items = [[ids[row.number] for row in item] for item in model.items]

        def sources(*rows):
            return [ids[number] for row in rows for number, _option in model.in_force(row)]

        cards = self.client.get(url("survey-questions", survey)).text.split('class="item saved')[1:]
        assert [re.findall(r' id="([qs]\d+)"', card) for card in cards] == items
        names = {question.name: f"q{question.pk}" for question in survey.questions.all()}
        for rows, card in zip(model.items, cards, strict=True):
            assert [names[name] for name in re.findall(r"(\w+) is: ", card)] == sources(rows[0])
        if model.questions:
            page = Respondent(survey).text
            marks = re.findall(r'id="(?:grid-(\d+)|(q\d+)" class="question)"', page)
            expected = []
            for rows, keys in zip(model.items, items, strict=True):
                expected += [(keys[0][1:], "")] * bool(rows[0].grid)
                expected += [("", key) for key in keys if rows[0].type != "section"]
            assert marks == expected
            conditions = re.findall(r'id="(q\d+)" class="question"[^>]* data-if="([^"]+)"', page)
            assert {key: re.findall(r'"(q\d+)"', unescape(text)) for key, text in conditions} == {
                ids[row.number]: sources(*deciding)
                for row in model.questions
                if (deciding := model.deciding(row))
            }


def labels(question, option_ids):
    return [option.label for option in question.all_options if option.id in option_ids]


def test_any_sequence_of_actions_leaves_what_the_model_says(signed_in, owner):
    quick = settings(
        max_examples=6,
        stateful_step_count=15,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Builder(signed_in, owner), settings=quick)
