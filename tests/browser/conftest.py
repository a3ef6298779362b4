"""One Chromium for the session. A script error or a CSP violation fails the test."""

import os
import threading
import time

import pytest
from django.conf import settings
from django.core.signals import request_finished, request_started
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.waiting import until

TIMEOUT_MS = 15_000
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
REPORT_VIOLATIONS = """document.addEventListener("securitypolicyviolation",
    (event) => console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`))"""
# Playwright would click on a new page before its scripts have run, but waits for what is disabled.
WAIT_FOR_SCRIPTS = """new MutationObserver((changes, observer) => {
    if (!document.documentElement) return;
    observer.disconnect();
    document.documentElement.ariaDisabled = "true";
    addEventListener("DOMContentLoaded", () => (document.documentElement.ariaDisabled = null));
}).observe(document, { childList: true })"""


@pytest.fixture(scope="session")
def browser(django_db_setup):
    executable = needs.chromium()
    # Playwright runs an event loop in this thread, under which Django opens its own connections.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    connections.close_all()
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=FLAGS)
        yield chromium
        chromium.close()
        connections.close_all()


@pytest.fixture
def console_errors():
    """What the pages have logged. A test that provokes an error clears this list."""
    errors = []
    yield errors
    assert not errors


@pytest.fixture
def server_at_rest(live_server, transactional_db):
    """A closing page may send a last save, which must end before the database is emptied."""
    running = set()

    def started(**details):
        running.add(threading.current_thread())

    def finished(**details):
        running.discard(threading.current_thread())

    request_started.connect(started)
    request_finished.connect(finished)
    yield
    time.sleep(0.1)
    until(lambda: not any(each.daemon and each.is_alive() for each in running.copy()))
    request_started.disconnect(started)
    request_finished.disconnect(finished)


@pytest.fixture
def new_page(browser, live_server, server_at_rest, console_errors):
    """Opens a page with cookies of its own. Takes the options of Playwright's `new_context`."""
    contexts = []

    def record(message):
        # A refused form or a dropped connection is often the point; a missing file never is.
        refused = message.text.startswith(("Failed to load resource", "Response Status Error"))
        if message.type == "error" and (not refused or "/static/" in message.location["url"]):
            console_errors.append(f"{message.text} ({message.location['url']})")

    def record_crash(response):
        if response.status == 500:
            console_errors.append(f"Server error at {response.url}")

    def open_page(**options):
        context = browser.new_context(base_url=live_server.url, **options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(REPORT_VIOLATIONS)
        context.add_init_script(WAIT_FOR_SCRIPTS)
        context.on("console", record)
        context.on("response", record_crash)
        context.on("weberror", lambda failure: console_errors.append(str(failure.error)))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def sign_in(page, live_server):
    """Signs a user in on `page`, or on another one, without going through the form."""

    def sign_in(user, on=page):
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
        on.context.add_cookies([cookie])

    return sign_in
