"""The AGV example's hierarchy and table, entered without a mouse and without waiting for the server."""

from importlib.resources import files

from playwright.sync_api import expect

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.file import read_knowledge
from acquisition.services.knowledge import knowledge_of
from acquisition.services.knowledge_import import create_from_knowledge
from tests.acquisition.samples import outline_of, press, saved, table_of
from workspace.models import Project

AGV = Analysis(read_knowledge((files("ascertain") / "examples" / "agv.json").read_bytes()))


def tab_to(page, locator):
    for _ in range(60):
        if locator.evaluate("element => element === document.activeElement"):
            return
        press(page, "Tab")
    raise AssertionError("The keyboard cannot reach it")


def follow(page, name):
    tab_to(page, page.get_by_role("link", name=name, exact=True))
    with page.expect_navigation():
        press(page, "Enter")


def type_hierarchy(page):
    tree, depth = AGV.hierarchy, 1
    for cause in tree.order[1:]:
        press(page, *["Tab"] * (tree.depth[cause] - depth), *["Shift+Tab"] * (depth - tree.depth[cause]))
        depth = tree.depth[cause]
        page.keyboard.insert_text(AGV.names[cause])
        press(page, *["Alt+m"] * {"-": 1, "+": 0 if tree.is_leaf(cause) else 3}.get(tree.marks[cause], 0), "Enter")
    press(page, "Escape")


def type_entries(page, names):
    for name in names:
        press(page, name[0])
        page.keyboard.insert_text(name[1:])
        press(page, "Enter")


def type_row(page, cause, kind):
    for role in ("background", "symptom", "test"):
        press(page, "Tab")
        links = [link for link in AGV.knowledge.links if (link.cause, link.role) == (cause, role)]
        type_entries(page, [AGV.names[link.item] for link in links])
    press(page, "Tab")
    for action in (action for action in AGV.knowledge.actions if cause in [fix.cause for fix in action.fixes]):
        press(page, *["Alt+k"] * ((["repair", "recovery"].index(action.kind) - kind) % 4))
        kind = ["repair", "recovery"].index(action.kind)
        type_entries(page, [action.name])
    press(page, "Tab")
    type_entries(page, filter(None, [AGV.causes[cause].remarks]))
    press(page, *["ArrowDown"] * (not AGV.causes[cause].remarks), "Home")
    return kind


def test_the_agv_hierarchy_and_table_are_entered_by_keyboard_alone(open_page, cast):
    page = open_page(cast.expert, "/projects/new/")
    expect(page.get_by_label("overall problem")).to_be_focused()
    page.keyboard.type("Energy problem")
    with page.expect_navigation():
        press(page, "Enter")
    follow(page, "Add causes")
    expect(page.get_by_label("New cause")).to_be_focused()
    type_hierarchy(page)
    saved(page)
    page.keyboard.press("Shift+Tab")
    press(page, "Shift+Tab")
    with page.expect_navigation():
        press(page, "Enter")

    tab_to(page, page.get_by_role("rowheader").first)
    kind = 0
    for cause in filter(AGV.hierarchy.eligible.__contains__, AGV.hierarchy.order):
        kind = type_row(page, cause, kind)
    saved(page)

    expect(page.locator("#tray .notice")).to_have_count(0)
    project, original = Project.objects.get(), create_from_knowledge(cast.expert, AGV.knowledge)
    typed = Analysis(knowledge_of(project))
    assert [line.replace("+", "") for line in outline_of(project)] == [
        line.replace("+", "") for line in outline_of(original)
    ]
    assert list(typed.hierarchy.marks.values()) == list(AGV.hierarchy.marks.values())
    assert table_of(project) == table_of(original)
    assert len(typed.observations) == len({link.item for link in AGV.knowledge.links} - AGV.causes.keys())
    assert {a.name: a.kind for a in typed.actions.values()} == {a.name: a.kind for a in AGV.actions.values()}
    remarks = [[side.causes[cause].remarks for cause in side.hierarchy.diagnoses] for side in (typed, AGV)]
    assert remarks[0] == remarks[1]
