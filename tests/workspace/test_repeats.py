"""Whatever is sent twice is done once, and the second reply is the first again."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import resolve, reverse

from tests.api.calling import token_for
from tests.fixtures.people import PASSWORD, client_of
from tests.routes.reading import forms_of, kind_of
from tests.routes.table import TABLE
from tests.routes.visiting import Visiting, address_of, filled, session_of
from tests.routes.world import stock
from workspace import limits
from workspace.models import Project, Receipt, Role, Token, User
from workspace.services import invitations, tokens

PAGE_TOKEN = {"csrfmiddlewaretoken": "t" * 64}
NEW_TOKEN = {"name": "Vehicle", "role": Role.END_USER.value, "life": 30} | PAGE_TOKEN


def form_token(client, address):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(address).text)[1]}


def post_and_lose_the_reply(client, address, data):
    twin = Client(enforce_csrf_checks=True)
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    return twin.post(address, data)


def age_receipts(by):
    Receipt.objects.update(started=F("started") - by)


def fault_in(first, second, address):
    if second.written:
        return f"the repeat wrote to {second.written}"
    if (first.status, first.response.get("Location")) != (second.status, second.response.get("Location")):
        return f"{first.status}, and then {second.status} {second.crash}"
    keeps_replies = not getattr(resolve(address.partition("?")[0]).func, "repeatable", False)
    if first.written and keeps_replies and first.text != second.text:
        return "the replies differ"


@pytest.fixture
def tokens_page(bare_project):
    return f"/projects/{bare_project.pk}/tokens/"


def test_every_form_and_script_post_is_safe_to_send_twice(cast):
    User.objects.filter(pk=cast.owner.pk).update(is_administrator=True)
    _, things = stock(cast, "our_", "Ours")
    things["user"] = cast.expert.pk
    visiting = Visiting()
    headers = session_of(cast.owner)
    posts = [(form.address, form.fields) for form in forms_of(visiting, things, headers) if form.method == "POST"]
    posts += [(address_of(row, things), {}) for row in TABLE if "POST" in row.methods and not row.in_api]
    faults = []
    tried = set()
    writing = set()
    for address, fields in posts:
        kind = (kind_of(address), *fields)
        if kind in tried:
            continue
        tried.add(kind)
        first, second = visiting.repeat(2, "POST", address, headers, fields | PAGE_TOKEN)
        if first.written:
            writing.add(kind_of(address)[0])
        fault = fault_in(first, second, address)
        if fault:
            faults.append(f"{address} {fields}: {fault}")
    assert not faults, "\n".join(faults)
    assert len(writing) > 35


def test_every_write_of_the_api_is_safe_to_send_twice_with_a_key(cast):
    project, things = stock(cast, "our_", "Ours")
    headers = {"Authorization": f"Bearer {token_for(cast.owner, project)}", "Idempotency-Key": "one"}
    faults = []
    writing = 0
    for row in (row for row in TABLE if row.in_api):
        for method in sorted(set(row.methods) - {"GET"}):
            address = address_of(row, things)
            first, second = Visiting().repeat(2, method, address, headers, filled(row.data, things))
            writing += bool(first.written)
            fault = fault_in(first, second, address)
            if fault:
                faults.append(f"{method} {row}: {fault}")
    assert not faults, "\n".join(faults)
    assert writing > 25


def test_a_reload_shows_the_same_new_token_which_is_not_stored_in_clear(cast, tokens_page):
    client = client_of(cast.owner)
    first, second = (client.post(tokens_page, NEW_TOKEN) for _ in range(2))
    secret = first.context["secret"]
    assert secret in second.text
    assert Token.objects.count() == 1
    stored = str(list(Receipt.objects.values()))
    assert secret not in stored
    assert PAGE_TOKEN["csrfmiddlewaretoken"] not in stored


def test_a_fresh_page_or_other_fields_make_a_new_request(cast, tokens_page):
    client = client_of(cast.owner)
    for fields in (form_token(client, tokens_page), form_token(client, tokens_page), {}, {"name": "Another"}):
        client.post(tokens_page, NEW_TOKEN | fields)
    assert Token.objects.count() == 4


def test_a_reply_is_not_given_again_after_signing_out_or_to_someone_else(cast, tokens_page):
    client = client_of(cast.owner)
    secret = client.post(tokens_page, NEW_TOKEN).context["secret"]
    client.post("/sign-out/")
    assert client.post(tokens_page, NEW_TOKEN).url.startswith("/sign-in/")
    assert secret not in client_of(cast.expert).post(tokens_page, NEW_TOKEN).text
    assert secret in client_of(cast.owner).post(tokens_page, NEW_TOKEN).text


def test_what_was_sent_while_signed_out_is_done_after_signing_in(cast, tokens_page):
    client = client_of(None)
    client.post(tokens_page, NEW_TOKEN)
    client.force_login(cast.owner)
    client.post(tokens_page, NEW_TOKEN)
    assert Token.objects.count() == 1


@pytest.mark.parametrize("lost", [True, False])
def test_creating_an_account_twice_signs_in_to_one_account(cast, bare_project, lost):
    link = invitations.invite(cast.owner, bare_project, Role.EXPERT)
    client = Client(enforce_csrf_checks=True)
    form = {"name": "Newcomer", "email": "new@example.org", "password": PASSWORD} | form_token(client, link)
    first = post_and_lose_the_reply(client, link, form) if lost else client.post(link, form)
    assert client.post(link, form).url == first.url == bare_project.get_absolute_url()
    assert "Newcomer" in client.get("/account/").text


def test_a_new_password_whose_reply_was_lost_leaves_one_signed_in(cast):
    client = client_of(cast.expert)
    address = "/account/password/"
    form = {"old_password": PASSWORD} | dict.fromkeys(["new_password1", "new_password2"], "a new long phrase")
    form |= form_token(client, address)
    post_and_lose_the_reply(client, address, form)
    assert "Your password is changed." in client.post(address, form, follow=True).text


def test_an_upload_is_the_same_only_with_the_same_file(cast):
    client = client_of(cast.expert)

    def upload(name):
        file = SimpleUploadedFile("pump.json", b'{"format": 1, "causes": [{"id": "down", "name": "%s"}]}' % name)
        return client.post(reverse("consultation:upload"), {"file": file} | PAGE_TOKEN).url

    assert upload(b"Down") == upload(b"Down") != upload(b"Stopped")
    assert Project.objects.count() == 2


def test_a_visitors_failing_forms_are_not_kept(db):
    client_of(None).post("/password/", {"email": "no address"} | PAGE_TOKEN)
    client_of(None).post("/join/unknown/", PAGE_TOKEN)
    assert not Receipt.objects.exists()


def test_receipts_expire(cast, tokens_page):
    client = client_of(cast.owner)
    client.post(tokens_page, NEW_TOKEN)
    client.post(tokens_page, NEW_TOKEN | {"name": "Another"})
    age_receipts(limits.RECEIPT_LIFE + timedelta(seconds=1))
    client.post(tokens_page, NEW_TOKEN)
    assert (Token.objects.count(), Receipt.objects.count()) == (3, 1)


@pytest.mark.parametrize(("step", "status"), [("make_token", 200), ("tokens_of", 409)])
def test_after_a_crash_a_retry_does_the_work_only_if_it_was_not_done(cast, tokens_page, monkeypatch, step, status):
    client = client_of(cast.owner)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(tokens, step, lambda *arguments, **named: 1 / 0)
        client.post(tokens_page, NEW_TOKEN)
    age_receipts(limits.RECEIPT_SILENCE)
    assert client.post(tokens_page, NEW_TOKEN).status_code == status
    assert Token.objects.count() == 1


def post_from_a_thread(headers, address):
    try:
        return Client(headers=headers).post(address, NEW_TOKEN)
    finally:
        connection.close()


def test_requests_that_arrive_together_get_one_result(transactional_db, cast, tokens_page):
    headers = session_of(cast.owner)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(post_from_a_thread, [headers] * 4, [tokens_page] * 4))
    assert len({(reply.status_code, reply.text) for reply in replies}) == 1
    assert Token.objects.count() == 1


def test_a_repeat_takes_over_from_a_silent_request_which_then_writes_nothing(
    transactional_db, cast, tokens_page, monkeypatch
):
    begun = threading.Event()
    resume = threading.Event()
    make_token = tokens.make_token

    def stalling_once(*arguments, **named):
        if not begun.is_set():
            begun.set()
            resume.wait(60)
        return make_token(*arguments, **named)

    monkeypatch.setattr(tokens, "make_token", stalling_once)
    monkeypatch.setattr(limits, "REPEAT_WAIT_SECONDS", 0)
    client = Client(headers=session_of(cast.owner))
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(post_from_a_thread, session_of(cast.owner), tokens_page)
        begun.wait(60)
        early = client.post(tokens_page, NEW_TOKEN)
        age_receipts(limits.RECEIPT_SILENCE)
        late = client.post(tokens_page, NEW_TOKEN)
        resume.set()
    assert (early.status_code, early["Retry-After"]) == (409, "1")
    assert "the later one counts" in slow.result().text
    assert Token.objects.get().token_key in late.text
