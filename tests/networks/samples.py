from playwright.sync_api import expect

from benchmarks.harness import public_network
from consultation.services.transfer import create_project_from
from networks.diagnostic_model import Model
from networks.services.drafts import draft_of
from tests.fixtures.people import enrol

# No marks, and states that run from yes to no. The numbers are illustrative.
CLINIC = b"""network Clinic {}
variable cancer { type discrete [2] { yes, no }; }
variable xray { type discrete [2] { yes, no }; }
variable cough { type discrete [2] { yes, no }; }
probability (cancer) { table 0.05, 0.95; }
probability (xray | cancer) { (yes) 0.98, 0.02; (no) 0.05, 0.95; }
probability (cough | cancer) { (yes) 0.7, 0.3; (no) 0.1, 0.9; }
"""


def project_of(cast, model):
    return enrol(cast, create_project_from(cast.owner, model, filename="model.bif"))


def public_model(name):
    return Model.from_network(public_network(name))


def at(project, path):
    return f"/projects/{project.pk}/{path}"


def network_of(project):
    return draft_of(project).model.network


def drawn(page):
    """Wait for the layout, and give the ids of the nodes in it."""
    expect(page.locator("#review:not([aria-busy]) .node").first).to_be_attached()
    return set(page.locator(".node").evaluate_all("nodes => nodes.map(node => node.dataset.node)"))


def find(page, text):
    page.get_by_label("Find a variable").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#details h2")).to_be_visible()
    return drawn(page)


def state(page, node, name):
    return page.locator(f'.node[data-node="{node}"] .state[data-state="{name}"]')
