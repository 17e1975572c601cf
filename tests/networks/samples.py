from playwright.sync_api import expect

from benchmarks.harness import public_network
from networks.diagnostic_model import Model
from networks.services.drafts import draft_of
from networks.services.transfer import create_project_from
from tests.fixtures.people import enrol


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
