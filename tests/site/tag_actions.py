"""A request for every address that changes a tag."""

from uuid import uuid4

from surveys.storing import tags
from tests.site.actions import Action


def undo_tag_all(scene):
    tags.put_on(scene.tag, [1], sweep := uuid4())
    return Action({"sweep": sweep})


TAG_PAGES = {
    "tag-one": lambda s: Action({"response": 1, "add": s.tag.pk}),
    "tag-all": Action({"name": "All", "last_number": 1}),
    "tag-all-undo": undo_tag_all,
    "tag-rename": Action({"name": "Mine"}),
    "tag-delete": Action(),
}
TAG_ENDPOINTS = {
    "post api-tag-list": lambda s: Action({"question": s.written.name, "name": "New"}),
    "patch api-tag-detail": Action({"responses": [1]}),
    "delete api-tag-detail": Action(),
}
