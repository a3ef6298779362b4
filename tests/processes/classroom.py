"""Servers on one database, with an imported exam that a teacher and respondents work on."""

import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psycopg

from tests.processes.installation import Visitor, administrator_of, wait_for


def together(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result() for future in [pool.submit(call) for call in calls]]


class Classroom:
    def __init__(self, site, rows, questions, servers=2):
        """Every question has the options A and B, and A is right."""
        self.site = site
        self.servers = [site.serve(wait=False) for _ in range(servers)]
        for server in self.servers:
            wait_for(server)
        self.teacher = administrator_of(self.servers[0])
        page = self.teacher.post("/account/tokens/", {"name": "Script"})
        self.token = re.search(r"Bearer [\w-]+", page.text)[0]

        cells = np.random.default_rng(1).choice(["A", "B"], (rows, questions))
        lines = [["name", *(f"q{n}" for n in range(questions))], ["KEY", *"A" * questions]]
        lines += [[f"Student {n}", *row] for n, row in enumerate(cells)]
        (site.folder / "exam.csv").write_text("\n".join(map(",".join, lines)))
        self.id = int(site.run("import_responses", "exam.csv").split()[-1])
        self.link = re.search("/s/.*", self.api("PATCH", "", {"status": "open"})[1]["link"])[0]
        self.questions = self.api("GET", "questions/")[1]["results"][1:]
        form = self.teacher.get(f"/surveys/{self.id}/preview/").text
        # What a form sends for option A of every question.
        self.right = dict(re.findall(r'name="(q\d+)" value="(\d+)"><span[^>]*>A<', form))
        assert len(self.right) == questions

    def api(self, method, path, body=None, server=0):
        """The status and the body of the reply."""
        path = f"/api/v1/surveys/{self.id}/{path}"
        headers = {"Authorization": self.token, "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        reply = Visitor(self.servers[server]).send(path, data, headers, method)
        return reply.status, json.loads(reply.body or "null")

    def submit(self, receipt, server=0):
        return Visitor(self.servers[server]).post(
            self.link, self.right | {"receipt": receipt, "go": "submit"}
        )

    def connect(self):
        """Past the product, straight to its database."""
        if url := self.site.environment["DATABASE_URL"]:
            return closing(psycopg.connect(url, autocommit=True))
        return closing(sqlite3.connect(self.site.data / "db.sqlite3", isolation_level=None))

    def stored(self, columns):
        with self.connect() as database:
            query = f"SELECT {columns} FROM surveys_response WHERE survey_id = {self.id}"
            return database.execute(query).fetchall()
