from tests.factories import add_question, answer


def total(api, url):
    return api.get(f"{url}/responses/1/").json()["score"]["total"]


def test_a_new_key_is_proposed_previewed_applied_and_undone(api, survey, url):
    question = add_question(survey, answer="A")
    answer(survey, "B")
    reply = api.patch(f"{url}/questions/{question.pk}/", {"key": {"options": ["B"]}})
    assert (reply.status_code, total(api, url)) == (202, 0)

    change = f"{url}/key-changes/{reply.json()['proposed_change']}"
    assert api.get(f"{change}/").json()["preview"]["now_pass"] == 1
    assert api.post(f"{change}/apply/").json()["differences"] == [
        {"question": "Q1", "what": "Key", "before": "A", "after": "B"}
    ]
    assert total(api, url) == 1

    api.post(f"{url}/key-changes/{api.post(f'{change}/undo/').json()['id']}/apply/")
    assert total(api, url) == 0


def test_confirm_applies_at_once_and_is_still_recorded(api, survey, url):
    question = add_question(survey, answer="A")
    answer(survey, "A")
    assert (
        api.patch(f"{url}/questions/{question.pk}/?confirm=true", {"points": 3}).status_code == 200
    )
    assert total(api, url) == 3
    assert api.get(f"{url}/key-changes/").json()["results"][0]["author"] == "owner"


def test_a_misspelt_field_and_a_stale_version_are_refused(api, survey, url):
    address = f"{url}/questions/{add_question(survey).pk}/"
    assert api.patch(address, {"pionts": 3}).json() == {"pionts": ["No such field."]}
    version = api.get(address).json()["version"]
    statuses = [api.patch(address, {"text": "?", "version": version}).status_code for _ in "12"]
    assert statuses == [200, 409]


def test_all_of_a_proposed_request_waits_until_it_is_applied(api, survey, url):
    question = add_question(survey, answer="A")
    answer(survey, "A")
    reworded = {"options": ["B", "C"], "key": {"options": ["B"]}, "marking_notes": "Not A"}
    replies = [
        api.patch(f"{url}/", {"title": "Renamed", "pass_percent": 70}),
        api.patch(f"{url}/questions/{question.pk}/", reworded),
        api.post(f"{url}/questions/", {"type": "number", "key": {"values": [4]}}),
    ]

    def state():
        listed = api.get(f"{url}/questions/").json()["results"]
        asked = [(each["id"], len(each["options"]), each["marking_notes"]) for each in listed]
        return api.get(f"{url}/").json()["title"], asked

    assert state() == ("Quiz", [(question.pk, 4, "")])
    for reply in replies:
        api.post(f"{url}/key-changes/{reply.json()['proposed_change']}/apply/")
    assert state() == ("Renamed", [(question.pk, 2, "Not A"), (replies[2].json()["id"], 0, "")])
