import pytest

from surveys.jobs import dispatch
from tests.surveys.jobs.kinds import SCRIPTED


@pytest.fixture
def start(owner, survey):
    def start(*steps, user=owner, small=True, **arguments):
        arguments["steps"] = list(steps)
        return dispatch.start(
            SCRIPTED, user=user, title="Export", survey=survey, arguments=arguments, small=small
        )

    return start


@pytest.fixture
def sent(monkeypatch):
    """The ids of the jobs handed to another process, which the test then plays."""
    ids = []
    monkeypatch.setattr(dispatch, "_spawn", lambda job: ids.append(job.pk))
    return ids
