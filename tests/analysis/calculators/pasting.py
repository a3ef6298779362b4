"""Pasting into a calculator's form, as its page does."""

from dataclasses import dataclass

from analysis.calculators.forms import CountsForm, RightWrongForm, ScoresForm


def pasted(text, roles=None, form=ScoresForm, **fields):
    sent = form({"matrix": text, **fields})
    sent.is_valid()
    if roles and sent.table:
        sent = form({"matrix": text, "table": sent.table.digest, **roles, **fields})
        sent.is_valid()
    return sent


@dataclass
class Numbers:
    form: type

    def __call__(self, text, roles=None):
        form = pasted(text, roles, self.form)
        assert not form.errors
        assert not form.table.reading.doubts
        return form.cleaned_data["matrix"].values.tolist()


scores, right_or_wrong, counts = map(Numbers, (ScoresForm, RightWrongForm, CountsForm))


def asked(text):
    form = pasted(text)
    assert form.cleaned_data["matrix"] is None
    return [doubt.name for doubt in form.table.reading.doubts]


def fault(text, calculator):
    return pasted(text, form=calculator.form).errors["matrix"][0]
