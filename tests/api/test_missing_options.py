def test_a_rating_has_the_usual_wordings_missing_unless_told_otherwise(api, url):
    options = [
        "1",
        "N/A",
        {"label": "Don't know", "missing": False},
        {"label": "Away", "missing": True},
    ]
    reply = api.post(f"{url}/questions/", {"type": "rating", "options": options})
    assert [option["missing"] for option in reply.json()["options"]] == [False, True, False, True]
