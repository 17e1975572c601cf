from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import expect

from acquisition.services import observations
from benchmarks.plants import plant
from networks.diagnostic_model import Model
from networks.model_files import read_model
from networks.services.corrections import add_correction
from tests.acquisition.samples import cell
from tests.consulting.samples import SWITCH
from tests.fixtures.browser import PHONE, look
from tests.fixtures.jobs import wait_until
from tests.networks.samples import CLINIC, at, drawn, find, network_of, project_of, public_model, state

SMALLEST_NAME = """() => Math.min(...[...document.querySelectorAll('.node:not(.utility) .name')]
    .filter(name => name.getBoundingClientRect().width)
    .map(name => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a))"""
BOXES = "bodies => bodies.map(body => body.getBoundingClientRect().toJSON())"


def assert_readable(page):
    """All nodes are in the window, none covers another, and no name is tiny."""
    frame = page.locator("#network").evaluate_all(BOXES)[0]
    boxes = page.locator("#network .body").evaluate_all(BOXES)
    for number, box in enumerate(boxes):
        assert frame["left"] <= box["left"] < box["right"] <= frame["right"]
        assert frame["top"] <= box["top"] < box["bottom"] <= frame["bottom"]
        for other in boxes[:number]:
            assert box["x"] != other["x"] or box["top"] >= other["bottom"] or box["bottom"] <= other["top"]
    assert page.evaluate(SMALLEST_NAME) >= 5


def test_the_agv_is_drawn_as_in_the_paper_and_evidence_spreads(cast, agv, open_page):
    page = open_page(cast.engineer, at(agv, "network/"))
    assert drawn(page) >= network_of(agv).variables.keys()
    assert_readable(page)
    styles = {
        page.locator(f".node.{kind} .body").first.evaluate(
            "body => [getComputedStyle(body).fill, getComputedStyle(body).strokeDasharray].join()"
        )
        for kind in ("diagnosis", "background", "symptom", "test", "auxiliary", "decision", "utility")
    }
    assert len(styles) == 7
    expect(page.locator("#findings")).to_contain_text("would close the cycle")
    look(page, "graph")

    find(page, "stalled")
    before = state(page, "obstruction", "yes").locator(".figure").text_content()
    state(page, "stalled", "yes").click()
    expect(state(page, "obstruction", "yes").locator(".figure")).not_to_have_text(before)
    page.reload()
    expect(page.locator("#chips")).to_contain_text("NSS vehicle stalled: yes")
    page.get_by_label("Your question").fill("Does mud stall it too?")
    for name in ("no", "yes"):
        page.locator(f'#details [data-state="{name}"]').click()
        expect(page.locator("#details [aria-current]")).to_have_text(name)
    expect(page.get_by_label("Your question")).to_have_value("Does mud stall it too?")
    page.get_by_role("button", name="Send the question").click()
    expect(page.locator("#details")).to_contain_text("waiting for the experts")
    look(page, "graph-details")

    with page.expect_download() as download:
        page.get_by_role("button", name="Export SVG").click()
    picture = ElementTree.fromstring(Path(download.value.path()).read_bytes())
    assert "Obstructing object" in "".join(picture.itertext())
    assert ".diagnosis" in picture.findtext("{*}style")

    page.get_by_role("link", name="Open the cell").first.click()
    expect(page.locator("tr[data-key=obstruction]")).to_be_visible()


def test_the_drawing_pans_and_zooms(cast, switchboard, open_page):
    page = open_page(cast.engineer, at(switchboard, "network/"))
    drawn(page)
    lamp = page.locator(".node[data-node=lamp] .body")
    start = lamp.bounding_box()
    frame = page.locator("#network").bounding_box()
    page.mouse.move(frame["x"] + 10, frame["y"] + 10)
    page.mouse.down()
    page.mouse.move(frame["x"] + 60, frame["y"] + 40, steps=3)
    page.mouse.up()
    assert round(lamp.bounding_box()["x"] - start["x"]) == 50
    page.keyboard.press("-")
    assert lamp.bounding_box()["width"] < start["width"]

    state(page, "lamp", "dark").click()
    expect(state(page, "power", "off")).to_contain_text("100%")
    state(page, "fan", "running").click()
    expect(page.locator("#toast")).to_contain_text("impossible")
    expect(page.locator("#chips button")).to_have_count(1)
    page.locator(".node[data-node=power] .fold").click()
    assert drawn(page) == {"power"}


def test_hepar2_can_be_read_whole(cast, open_page):
    page = open_page(cast.engineer, at(project_of(cast, public_model("hepar2")), "network/"))
    assert len(drawn(page)) == 70
    assert_readable(page)
    find(page, "ggtp")
    page.get_by_role("button", name="Show its neighbourhood").click()
    assert drawn(page) == {"ggtp", *public_model("hepar2").network.variables["ggtp"].parents}


def test_a_plant_of_500_faults_opens_folded_and_unfolds_by_branch(cast, open_page):
    project = project_of(cast, Model.from_knowledge(plant(500)))
    page = open_page(cast.engineer, at(project, "network/"))
    assert "line3_machine1" not in drawn(page)
    assert_readable(page)
    page.locator(".node[data-node=line3] .fold").click()
    assert {"line3_machine1", "line4"} <= drawn(page)
    find(page, "problem line3 machine1")
    page.get_by_role("button", name="Show its branch").click()
    assert "line3_machine1_fault0" in drawn(page)
    assert_readable(page)
    page.get_by_role("button", name="Show everything").click()
    assert drawn(page) == network_of(project).variables.keys()


def test_the_agvs_advice_changes_with_velocity(cast, agv, open_page):
    page = open_page(cast.engineer, at(agv, "network/decide/?e=slippery=yes"))
    mission = page.get_by_role("region", name="Mission action")
    for velocity, advice in (("normal", "Reduce velocity"), ("low", "Re-plan mission")):
        page.get_by_label("Evidence to add").select_option(f"velocity={velocity}")
        page.get_by_role("button", name="Add", exact=True).click()
        expect(mission).to_contain_text(f"Best: {advice}")
    look(page, "decide")
    for tab in ("Policy", "Sensitivity", "Table"):
        page.get_by_label("Views of the network").get_by_role("link", name=tab).click()
        expect(page.get_by_role("link", name="Velocity: low")).to_be_visible()
        look(page, f"network-{tab.lower()}")


def test_a_correction_survives_an_experts_later_edit(cast, pump, open_page):
    page = open_page(cast.engineer, at(pump, "network/node/?id=puddle"))
    look(page, "node")
    page.get_by_role("link", name="Edit its table").click()
    page.get_by_role("link", name="Change what it depends on").click()
    page.get_by_label("Filter the list").fill("valve")
    page.get_by_label("Closed valve").check()
    look(page, "table-shape")
    page.get_by_role("button", name="Go on to the numbers").click()
    page.get_by_label("no, yes, no", exact=True).fill("0.6")
    page.get_by_label("yes, yes, no", exact=True).fill("0.4")
    page.get_by_label("Reason").fill("The relief valve drips when the outlet is closed.")
    look(page, "correction")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.locator(".corrections")).to_contain_text("relief valve")

    expert = open_page(cast.expert, at(pump, "table/"))
    cell(expert, "valve", "symptom").focus()
    expert.keyboard.type("Casing gets hot")
    expert.keyboard.press("Enter")
    wait_until(lambda: "casing_gets_hot" in network_of(pump).variables, 30)

    page.goto(at(pump, "network/?e=valve=yes&e=seal=no"))
    assert "casing_gets_hot" in drawn(page)
    expect(state(page, "puddle", "yes")).to_contain_text("40%")

    observations.delete_observation(cast.expert, pump, "puddle")
    page.goto(at(pump, "corrections/"))
    expect(page.get_by_role("alert").first).to_contain_text("1 correction no longer applies")
    look(page, "corrections")


def test_a_file_is_uploaded_reviewed_and_downloaded(cast, open_page):
    page = open_page(cast.engineer, "/projects/upload/")
    look(page, "upload")
    page.get_by_label("File").set_input_files({"name": "board.bif", "mimeType": "text/plain", "buffer": SWITCH})
    page.get_by_role("button", name="Create the project").click()
    assert drawn(page) == {"power", "lamp", "fan", "hum"}
    page.get_by_role("link", name="Import and export").click()
    look(page, "transfer")
    with page.expect_download() as download:
        page.get_by_role("link", name="HUGIN (.net)").click()
    assert download.value.suggested_filename == "Switchboard.net"


def test_an_arc_is_added_a_flagged_table_is_read_and_the_policy_fits_a_phone(cast, agv, open_page):
    clinic = project_of(cast, read_model(CLINIC, "clinic.bif"))
    add_correction(cast.engineer, clinic, {"kind": "add_variable", "id": "biopsy", "label": "Biopsy", "reason": "New"})
    page = open_page(cast.engineer, at(clinic, "corrections/new/add_arc/?child=biopsy"))
    page.get_by_label("From").select_option("cancer")
    page.get_by_label("Reason").fill("It shows.")
    page.get_by_role("button", name="Save the correction").click()
    page.get_by_role("checkbox", name="yes").check()
    look(page, "arc-acting")
    page.get_by_role("button", name="Save the correction").click()
    expect(page.locator(".corrections")).to_contain_text("When “cancer” is “yes”")
    look(page, "arc-added")
    page.goto(at(clinic, "publish/"))
    expect(page.get_by_label("Diagnoses", exact=True)).to_contain_text("cancer: yes")
    look(page, "confirm-diagnoses")

    page.goto(at(agv, "network/policy/"))
    look(page, "policy-rows")
    page.set_viewport_size(PHONE)
    assert page.locator(".policy .scroll").first.evaluate("box => box.scrollWidth <= box.clientWidth")
    observations.delete_observation(cast.expert, agv, "expected_rpm")
    page.goto(at(agv, "corrections/"))
    page.get_by_role("link", name="Edit", exact=True).first.click()
    expect(page.get_by_role("region", name="The table as it was written")).to_contain_text("0.96")
    look(page, "flagged-table")
