"""An imported exam, as its owner and its respondents reach it over HTTP."""

import json
import re
import time
from itertools import cycle
from urllib.parse import urlsplit

from benchmarks.client import Client
from benchmarks.exams import TYPES

SECONDS_BETWEEN_POLLS = 0.6


class Survey:
    def __init__(self, owner: Client, survey_id: int) -> None:
        self.owner, self.id, self.path = owner, survey_id, f"/surveys/{survey_id}"
        self.questions, page = {}, "?page=1"
        while page:
            listed = owner.api(f"{self.path}/questions/{page}")
            self.questions |= {question["name"]: question for question in listed["results"]}
            page = listed["next"] and f"?{urlsplit(listed['next']).query}"
        self._keys = cycle([["A", "B"], ["A"]])

    def view(self, **fields: object) -> str:
        """The address of a new view."""
        view = self.owner.api(f"{self.path}/views/", fields, "POST")
        return f"{self.path}/views/{view['id']}/"

    def read(self, address: str) -> None:
        if b"This block failed" in self.owner.get(address).body:
            raise RuntimeError(f"A block failed at {address}")

    def edit(self, name: str, **fields: object) -> None:
        address = f"{self.path}/questions/{self.questions[name]['id']}/?confirm=true"
        self.owner.api(address, fields, "PATCH")

    def disturb(self) -> None:
        """A new response and a changed key, so that no earlier result can be reused."""
        self.owner.api(f"{self.path}/responses/", {"answers": {"Q1": "A", "Q2": "B"}}, "POST")
        self.edit("Q1", key={"options": next(self._keys)})

    def run_job(self, action: str, **fields: str) -> None:
        """Press a button, and wait as the page of progress does."""
        address = self.owner.post(f"{self.path}/{action}/", fields).location
        deadline = time.monotonic() + 300
        while re.fullmatch(r"/jobs/[^/]+/", address):
            page = self.owner.get(address)
            if f"{address}file/".encode() in page.body:
                return
            if time.monotonic() > deadline:
                raise RuntimeError(f"The job at {address} did not finish.")
            address = page.location or address
            time.sleep(0 if page.location else SECONDS_BETWEEN_POLLS)

    def open(self) -> str:
        """The respondents' link."""
        return urlsplit(self.owner.api(f"{self.path}/", {"status": "open"}, "PATCH")["link"]).path

    def answers(self) -> dict[str, object]:
        """Every field of the form, filled in."""
        form = self.owner.get(f"{self.path}/preview/").body.decode()
        first_options = dict(reversed(re.findall(r'name="(q\d+)" value="(\d+)"', form)))
        typed: dict[str, object] = {
            f"q{question['id']}": TYPES.get(question["type"], TYPES["text"])[1][0]
            for question in self.questions.values()
        }
        return typed | first_options


class Respondent:
    def __init__(self, port: int, link: str) -> None:
        self.client, self.link, self.receipt = Client(port), link, ""

    def arrive(self) -> None:
        self.client.cookies.clear()
        page = self.client.get(self.link).body.decode()
        self.receipt = re.findall(r'name="receipt" value="([^"]+)"', page)[0]

    def autosave(self, answers: dict[str, object]) -> None:
        changed = json.dumps(dict.fromkeys(answers, int(time.time() * 1000)))
        fields = answers | {"receipt": self.receipt, "changed": changed}
        self.client.post(f"{self.link}save/", fields)

    def submit(self, answers: dict[str, object]) -> str:
        """The address of the page of thanks."""
        reply = self.client.post(self.link, answers | {"receipt": self.receipt, "go": "submit"})
        if "/thanks/" not in reply.location:
            raise RuntimeError("A submission was not taken.")
        return reply.location
