"""Twenty people at once, on whichever database the tests run on."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from acquisition.knowledge.rules import validate
from acquisition.knowledge.slots import Slot
from acquisition.models import Assessment, Cause, Comment
from acquisition.services import causes, comments, numbers, table
from acquisition.services.knowledge import knowledge_of
from tests.fixtures.people import make_user
from workspace.errors import Conflict, NotFound
from workspace.models import Project, Role
from workspace.services.changes import changing
from workspace.services.projects import admit

WRITERS, EDITS_EACH = 20, 50
KINDS = ["add", "move", "move", "symptom", "remark", "number", "comment", "doomed", "delete"]


class Writer:
    """Keeps what the services told it had been saved. Each edit that counts makes exactly one change."""

    def __init__(self, user, project_id, shared, seed):
        self.who = user, Project.objects.get(pk=project_id)
        self.shared, self.rng, self.saved = shared, random.Random(seed), []

    def run(self):
        try:
            while len(self.saved) < EDITS_EACH:
                kind, before = self.rng.choice(KINDS), self.who[1].revision
                word = f"w{self.who[0].pk}n{len(self.saved)}"
                try:
                    cause = getattr(self, kind)(self.rng.choice(self.shared), word)
                except (Conflict, NotFound):
                    continue
                if self.who[1].revision != before:
                    self.saved.append((kind, cause, word))
        finally:
            connection.close()
        return self.saved

    def add(self, cause, word):
        causes.add_cause(*self.who, cause, word, "")

    def move(self, cause, word):
        causes.move_cause(*self.who, cause, self.rng.choice([*self.shared, "no_start"]), "")

    def symptom(self, cause, word):
        table.add_by_name(*self.who, [cause], "symptom", word, new=True)
        return cause

    def remark(self, cause, word):
        seen = Cause.objects.get(key=cause).remarks
        causes.edit_cause(*self.who, cause, seen={"remarks": seen}, remarks=f"{seen} {word}")
        return cause

    def number(self, cause, word):
        numbers.answer_number(*self.who, Slot("base", cause), [0.01], word)

    def comment(self, cause, word):
        comments.add_comment(*self.who, cause, "symptom", word)

    def doomed(self, cause, word):
        causes.add_cause(*self.who, self._any_doomed() or cause, f"doomed {word}")

    def delete(self, cause, word):
        causes.delete_cause(*self.who, self._any_doomed())

    def _any_doomed(self):
        keys = Cause.objects.live().filter(name__startswith="doomed").values_list("key", flat=True)
        return self.rng.choice(["", *keys])


def test_20_writers_make_1000_mixed_edits_and_none_is_lost(transactional_db, cast, project):
    shared = [cause.key for cause in causes.paste_outline(cast.owner, project, "no_start", "\n".join("abcdefgh"))]
    users = [make_user(f"writer_{number}") for number in range(WRITERS)]
    with changing(cast.owner, project, Role.OWNER) as batch:
        for user in users:
            admit(batch, user, Role.EXPERT)
    start, writers = project.revision, [Writer(user, project.pk, shared, seed) for seed, user in enumerate(users)]
    with ThreadPoolExecutor(WRITERS) as pool:
        saved = [edit for edits in pool.map(Writer.run, writers) for edit in edits]

    changes = project.changes.filter(revision__gt=start).order_by("revision")
    assert [change.revision for change in changes] == list(range(start + 1, start + 1001))
    assert Counter(change.actor_id for change in changes) == {user.pk: EDITS_EACH for user in users}
    analysis = validate(knowledge_of(project))  # one tree, and no entry that points at nothing
    found = {
        "add": {(None, cause.name) for cause in analysis.causes.values() if cause.name.startswith("w")},
        "symptom": {(link.cause, link.item) for link in analysis.knowledge.links if link.cause in shared},
        "remark": {(cause, word) for cause in shared for word in analysis.causes[cause].remarks.split()},
        "number": {(None, row.wording) for row in Assessment.objects.live().filter(source="answer")},
        "comment": {(None, comment.text) for comment in Comment.objects.live()},
    }
    assert found == {kind: {edit[1:] for edit in saved if edit[0] == kind} for kind in found}
    assert {edit[0] for edit in saved} == set(KINDS)
