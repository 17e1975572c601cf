"""Going through a consultation, by the services or in a browser."""

from html import unescape

from django.utils.html import strip_tags
from playwright.sync_api import expect

from consultation.models.steps import UserStep
from consultation.presenters.consultations import present_of
from consultation.services import checks, consultations
from consultation.services.access import Visitor
from consultation.services.explanations import explanation_of
from tests.fixtures.people import client_of

NOT_SO = "That is not the case"


class Session:
    def __init__(self, visitor, consultation):
        self.visitor, self.consultation, self.token = visitor, consultation, consultation.token
        self.address = consultation.address

    @classmethod
    def start(cls, user, project):
        return cls(Visitor(user), consultations.start(user, project))

    @property
    def now(self):
        return present_of(self.consultation)

    def do(self, kind, **details):
        self.consultation = consultations.take_step(
            self.visitor, self.token, self.consultation.step, UserStep(kind, **details)
        )
        return self.now

    def answer(self, **answers):
        return self.do("answer", answers=answers)

    def resume(self):
        self.consultation = checks.resume(self.visitor, self.token)
        return self.now

    def text(self, path=""):
        """Of a page, as its visitor would read it."""
        page = client_of(self.visitor.user).get(self.address + path).text
        return " ".join(unescape(strip_tags(page[page.index("<main") : page.index("</main>")])).split())

    def why(self, topic):
        return explanation_of(self.visitor, self.consultation, topic).result

    def run(self, **abnormal):
        """Answer until the end: as given, and all else as normal."""
        now = self.answer(**abnormal) if abnormal else self.do("ask")
        while now.question:
            now = self.answer(**normal_answers(now.screen))
        return now


def normal_answers(screen):
    normal = (next(option for option in question.options if not option.abnormal) for question in screen.questions)
    return {name: state for option in normal for name, state in option.answers.items()}


def tap(page, name, within=None):
    """Press a button that takes a step, and wait for the next one."""
    step = page.locator("[name=step]")
    before = step.input_value()
    (within or page).get_by_role("button", name=name, exact=True).first.click()
    expect(step).not_to_have_value(before)


def notice(page, *symptoms):
    for symptom in symptoms:
        tap(page, symptom)
    tap(page, "Continue")


def answer_as_normal(page, *, with_worker=False):
    """To the end. With a worker, each of its checks is waited for, and followed if it says to stop."""
    while True:
        if with_worker:
            expect(page.locator(".checking")).to_have_count(0)
        labels = page.locator("#check button, .options button, .screen-buttons button").all_inner_texts()
        if not labels:
            return page.locator(".ending")
        normal = ("See the result", "No", NOT_SO, "None of these")
        tap(page, next((label for label in normal if label in labels), labels[0]))
