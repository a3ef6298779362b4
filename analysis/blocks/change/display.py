"""The card's sentences, chart and tables."""

from typing import Any

from django.utils.translation import gettext as _

from analysis.blocks.base import Data
from analysis.blocks.change.rows import Row, Unit
from analysis.blocks.change.waves import NOBODY, Waves
from analysis.charts import Axis, Interval, Intervals, Marker
from analysis.formatting import fixed, number, p_clause, percent, reason, signed
from analysis.naming import gist
from analysis.stats.estimate import limits
from common.direction import isolated
from common.undefined import Undefined

# More questions than this are folded away, under those that moved most.
MOST_OPEN = 12
MOST_NAMED = 200


def card(data: Data) -> dict[str, Any]:
    main, questions = summaries(data), data["questions"]
    by_size = sorted(
        questions,
        key=lambda row: 0 if isinstance(row.effect_size, Undefined) else -abs(row.effect_size),
    )
    moved = [row for row in by_size if row.beyond_chance]
    is_long = len(questions) > MOST_OPEN
    shown = (moved or by_size)[:MOST_OPEN] if is_long else questions
    return {
        "heading": _("Change since %(title)s") % {"title": isolated(data["earlier"]["title"])},
        "sentences": [*map(sentence, main)][:1] if data["total"] or len(main) == 1 else [],
        "overview": _overview(data, moved),
        "who": _who(data["people"]),
        "chart": _chart(data["scales"]) if len(data["scales"]) > 1 else None,
        "main": _table(main),
        "shown": _table(shown),
        "folded": _table(questions) if is_long else None,
        "unmatched": [(_unmatched(each), each) for each in data["people"]["unmatched"]],
        "most_named": MOST_NAMED,
    }


def summaries(data: Data) -> list[Row]:
    return [*filter(None, [data["total"]]), *data["scales"]]


def sentence(row: Row) -> str:
    name = isolated(row.name)
    if isinstance(row.difference, Undefined):
        return f"{name}: {row.difference.reason}"
    amount = {
        Unit.MEAN: "%(amount)s",
        Unit.POINTS: _("%(amount)s points"),
        Unit.PERCENT: _("%(amount)s percentage points"),
    }[row.unit] % {"amount": fixed(abs(row.difference))}
    if not row.difference:
        return _("%(name)s did not change.") % {"name": name}
    moved = (
        _("%(name)s rose by %(amount)s") if row.difference > 0 else _("%(name)s fell by %(amount)s")
    )
    words = {"moved": moved % {"name": name, "amount": amount}}
    if not isinstance(row.before, Undefined):
        words |= {"before": fixed(row.before), "after": fixed(row.after)}
        words["moved"] = _("%(moved)s, from %(before)s to %(after)s") % words
    if isinstance(row.p, Undefined):
        return f"{words['moved']}. {row.p.reason}"
    words["p"] = p_clause(row.p_adjusted)
    if not row.beyond_chance:
        return _("%(moved)s. Chance could explain that (%(p)s).") % words
    text = _("%(moved)s. That is more than chance would explain (%(p)s).") % words
    if isinstance(row.normalised_gain, float) and row.normalised_gain > 0:
        gained = _("People gained %(share)s of the points that they had been missing.")
        text += " " + gained % {"share": percent(row.normalised_gain)}
    return text


def notes(waves: Waves) -> list[str]:
    found = [waves.sample.attempts_note(first=False)]
    if waves.earlier_sample.stored.sat.has_repeats:
        found.append(_("The earlier survey gives the attempt that counts for each person."))
    if waves.pairing is not None:
        if 2 * len(waves.pairing) < min(len(waves.earlier), waves.sample.size):
            found.append(
                _(
                    "Fewer than half of the people are matched, and they may not be typical."
                    " To compare everybody, choose “Do not match people” in the options."
                )
            )
    elif waves.is_anonymous and not waves.match_by:
        found.append(_("People are not matched, because a survey is anonymous."))
    elif waves.match_by != NOBODY:
        found.append(_("People are not matched, because the surveys share no IDs that fit."))
    if waves.sample.filter:
        found.append(
            _("The filter is applied to both surveys.")
            if waves.pairing is None
            else _("The filter picks people by their response to this survey.")
        )
    return [note for note in found if note]


def _overview(data: Data, moved: list[Row]) -> str:
    found = []
    if len(scales := data["scales"]) > 1 or (scales and data["total"]):
        found = [sentence(row) for row in scales if row.beyond_chance]
        found = found or [_("No scale changed by more than chance would explain.")]
    if moved:
        message = _("Among the questions, %(name)s changed most.")
        most = moved[0]
        name = f"{most.name} (“{gist(most.text, 70)}”)" if most.text else most.name
        found.append(message % {"name": isolated(name)})
    elif any(isinstance(row.p, float) for row in data["questions"]):
        found.append(_("No single question changed by more than chance would explain."))
    elif not data["questions"]:
        found.append(_("No question can be compared."))
    return " ".join(found)


def _who(people: Data) -> str:
    if people["matched_by"]:
        message = _("Compares the people who answered both surveys (%(n)s), matched by %(id)s.")
        return message % {"n": number(people["pairs"]), "id": isolated(people["matched_by"])}
    message = _(
        "Compares two separate groups, of %(before)s before and %(after)s after. A difference may"
        " come from who answered."
    )
    return message % {name: number(people[name]) for name in ("before", "after")}


def _unmatched(group: Data) -> str:
    return {
        ("earlier", "alone"): _("Only in the earlier survey"),
        ("later", "alone"): _("Only in this survey"),
        ("earlier", "repeated"): _("Earlier responses whose ID is repeated in either survey"),
        ("later", "repeated"): _("Later responses whose ID is repeated in either survey"),
        ("earlier", "no_id"): _("Earlier responses with no ID"),
        ("later", "no_id"): _("Later responses with no ID"),
    }[group["survey"], group["why"]]


def _chart(rows: list[Row]) -> Intervals:
    return Intervals(
        _("Change in each scale"),
        [
            Interval(gist(row.name, 40), row.difference, *limits(row.interval), tone=_tone(row))
            for row in rows
        ],
        # xgettext:no-python-format
        Axis(_("Change, with its 95% interval")),
        [Marker(0, _("No change"))],
        format=signed,
    )


def _tone(row: Row) -> str:
    return "" if row.beyond_chance else "muted"


def _table(rows: list[Row]) -> dict[str, Any]:
    return {
        "has_gain": any(row.normalised_gain is not None for row in rows),
        "rows": [(row, _cells(row)) for row in rows],
        "reasons": list(
            dict.fromkeys(filter(None, (reason(row.before) or reason(row.p) for row in rows)))
        ),
    }


def _cells(row: Row) -> dict[str, str]:
    places = 1 if row.unit == Unit.PERCENT else 2
    low, high = (signed(limit, places) for limit in limits(row.interval))
    before, after = (
        percent(mean / 100, 1)
        if row.unit == Unit.PERCENT and isinstance(mean, float)
        else fixed(mean)
        for mean in (row.before, row.after)
    )
    sizes = dict.fromkeys((row.n_before, row.n_after))
    interval = _("%(low)s to %(high)s") % {"low": low, "high": high}
    return {
        "n": " / ".join(number(size or None) for size in sizes),
        "before": before,
        "after": after,
        "difference": signed(row.difference, places),
        "interval": low if isinstance(row.interval, Undefined) else interval,
        "effect_size": signed(row.effect_size),
    }
