"""The requests that change a named scale."""

from surveys.editing import scales
from tests.site.actions import Action


def on_a_scale(typed, parameter="scale_id"):
    def action(scene):
        scale = scales.add(scene.survey, scene.owner, "Mood", scene.raters)
        return Action(typed(scene), {parameter: scale.id})

    return action


SCALE_PAGES = {
    "scale-new": lambda s: Action({"name": "Mood", "questions": [q.pk for q in s.raters]}),
    "scale-edit": on_a_scale(lambda s: {"name": "Mine"}),
    "scale-reverse": on_a_scale(lambda s: {"reverse": s.raters[0].pk}),
    "scale-from-factors": lambda s: Action(
        {"name1": "Support"}, query=f"factor1={s.raters[0].pk},-{s.raters[1].pk}"
    ),
    "scale-delete": Action(),
}
SCALE_ENDPOINTS = {
    "post api-scale-list": lambda s: Action(
        {"name": "Mood", "questions": [q.name for q in s.raters]}
    ),
    "patch api-scale-detail": on_a_scale(lambda s: {"method": "sum"}, "pk"),
    "delete api-scale-detail": Action(),
}
