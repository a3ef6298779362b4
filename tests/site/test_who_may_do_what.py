"""Every URL against every role. A new URL fails here until it is given its place in a list."""

from fnmatch import fnmatch

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone

from accounts.tokens import create_token
from tests.factories import change
from tests.site.everything import Everything, routes

OWNER = {"owner"}
EDITORS = OWNER | {"editor"}
MARKERS = EDITORS | {"marker"}
ANALYSTS = EDITORS | {"analyst"}
MEMBERS = MARKERS | ANALYSTS
SIGNED_IN = MEMBERS | {"outsider", "administrator"}
ANYONE = SIGNED_IN | {"visitor"}

# The first pattern that a URL's name matches decides.
PAGES = [
    (ANYONE, "health login logout join password-* image take take-* result shared-* calculator*"),
    (ANYONE, "api-docs"),
    ({"administrator"}, "users user-change invitation-revoke"),
    (SIGNED_IN, "home account api-tokens api-token-revoke survey-create survey-bin"),
    (SIGNED_IN, "double-coding-create import-start"),
    (MEMBERS, "survey"),
    (OWNER, "survey-member* survey-delete survey-restore survey-purge"),
    (ANALYSTS, "survey-responses survey-response survey-results survey-analysis survey-filter"),
    (ANALYSTS, "survey-view view-* save-to-view survey-compare* survey-agreement key-history"),
    (ANALYSTS, "survey-gradebook gradebook-download survey-export* marking-agreement"),
    (ANALYSTS, "question-choices"),
    (MARKERS, "survey-marking marking-*"),
    (EDITORS, "survey-questions outline-* markdown-preview image-upload survey-answer-key"),
    (EDITORS, "survey-open survey-status survey-settings survey-enable-grading survey-preview"),
    (EDITORS, "survey-share share-* roster-* mark-override gradebook-letters survey-release"),
    (EDITORS, "survey-mark-blank-absent response-* survey-rater-order survey-key-in key-change*"),
    (EDITORS, "survey-import* survey-duplicate survey-save-file"),
]
# Jobs and uploads belong to whoever started them, here the owner.
PERSONAL = "job job-* import-preview"
# Who may read, and who may write.
ENDPOINTS = [
    (ANYONE, ANYONE, "api-schema"),
    (SIGNED_IN, SIGNED_IN, "api-survey-list"),
    (MEMBERS, EDITORS, "api-survey-detail"),
    (ANALYSTS, ANALYSTS, "api-view-* api-block-* api-export*"),
    (ANALYSTS, EDITORS, "api-question-* api-response-* api-key-change-*"),
]


def matches(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns.split())


def allowed(name, method):
    if (name, method) == ("api-survey-detail", "delete"):
        return OWNER
    for readers, writers, patterns in ENDPOINTS:
        if matches(name, patterns):
            return readers if method == "get" else writers
    return next(people for people, patterns in PAGES if matches(name, patterns))


@pytest.fixture
def world(db):
    return Everything()


@pytest.fixture
def clients(world):
    clients = {"visitor": Client()}
    for role, user in world.people.items():
        clients[role] = Client(headers={"Authorization": f"Bearer {create_token(user, 'test')}"})
        clients[role].force_login(user)
    return clients


def is_refused(reply):
    return reply.status_code in (401, 403, 404) or reply.get("Location", "").startswith(
        "/sign-in/?"
    )


def attempt(world, client, name, method, address):
    with transaction.atomic():
        if name in ("survey-restore", "survey-purge"):
            change(world.survey, binned_at=timezone.now())
        reply = getattr(client, method)(address)
        transaction.set_rollback(True)
    assert reply.status_code < 500, (name, method)
    return reply


def test_each_url_admits_exactly_the_roles_that_it_should(world, clients):
    wrong = []
    for route, parameters in routes():
        name = route.name
        if name == "logout" or matches(name, PERSONAL):
            continue
        address = world.address(name, parameters)
        methods = getattr(route.callback, "actions", None) or ["get", "post"]
        for method in set(methods) - {"head"}:
            people = allowed(name, method)
            replies = {who: attempt(world, c, name, method, address) for who, c in clients.items()}
            if any(reply.status_code == 405 for reply in replies.values()):
                continue
            admitted = {who for who, reply in replies.items() if not is_refused(reply)}
            # With nothing posted, or a made-up token, even those allowed may find nothing there.
            found_nothing = {who for who in people if replies[who].status_code == 404}
            if admitted != people and not (found_nothing == people and not admitted):
                wrong.append((name, method, sorted(admitted ^ people)))
    assert not wrong


def test_nobody_outside_reaches_a_job_or_an_upload(world, clients):
    for route, parameters in routes():
        if matches(route.name, PERSONAL):
            address = world.address(route.name, parameters)
            for who in ("visitor", "outsider", "administrator", "marker"):
                for method in ("get", "post"):
                    reply = attempt(world, clients[who], route.name, method, address)
                    assert is_refused(reply) or reply.status_code == 405, (route.name, who)
