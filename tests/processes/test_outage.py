"""A real server that is down when a test ends. The page's side is in tests/browser."""

import json
import re
import time
from datetime import UTC, datetime, timedelta

from common.tokens import new_token
from surveys.taking.schedule import GRACE
from tests.processes.classroom import Classroom
from tests.processes.installation import Visitor, kill


def test_answers_given_while_the_server_is_down_over_the_deadline_wait_to_be_accepted(
    install, new_database
):
    room = Classroom(install(DATABASE_URL=new_database()), rows=2, questions=2)
    first, second = room.questions
    receipt, student = new_token(), Visitor(room.servers[0])

    def autosave(question):
        name, now = f"q{question['id']}", int(time.time() * 1000)
        fields = {"receipt": receipt, name: room.right[name], "changed": json.dumps({name: now})}
        return lambda: json.loads(student.post(f"{room.link}save/", fields).body)

    def total():
        return room.api("GET", "responses/3/")[1]["score"]["total"]

    assert autosave(first)()["entries"]
    deadline = datetime.now(UTC) + timedelta(seconds=2)
    with room.connect() as database:
        closing = f"closes_at = '{deadline}', revision = revision + 1"
        database.execute(f"UPDATE surveys_survey SET {closing}")
    for server in room.servers:
        kill(server)
    given_in_time = autosave(second)
    time.sleep(max((deadline + GRACE - datetime.now(UTC)).total_seconds(), 0))
    room.site.serve(room.servers[0].port)

    assert given_in_time()["stored"]
    assert "safely stored" in student.get(f"{room.link}thanks/{receipt}/").text
    assert total() == 1
    review = f"/surveys/{room.id}/responses/late/"
    version = re.search('name="accept" value="([^"]+)"', room.teacher.get(review).text)[1]
    room.teacher.post(f"{review}settle/", {"accept": version})
    assert total() == 2
