// What the graph and the matrix share: the evidence with its beliefs, and the panel with one node's details.

const byId = (id) => document.getElementById(id);
const answersOf = (findings) => new Map(findings.map(({ id, answer }) => [id, answer]));
const queryOf = (answers) => new URLSearchParams([...answers].map(([id, answer]) => ["e", `${id}=${answer}`]));

export class Inspector {
  // `view` has `showBeliefs()` and `showSelected()`, and the graph also `isGraph`, `showsDecisions` and `ignores`.
  constructor(page, view) {
    const given = JSON.parse(byId("inspected").textContent);
    this.page = page;
    this.view = view;
    this.addresses = page.querySelector("[data-beliefs]").dataset;
    this.draftKey = given.key;
    this.findings = given.evidence; // those that the server has accepted
    this.wanted = answersOf(given.evidence);
    this.figures = {}; // by node: [share of the bar, text] for each state
    this.selected = new URLSearchParams(location.search).get("id");
    this.asking = null;
    page.addEventListener("click", (event) => this.onClick(event));
    page.addEventListener("submit", (event) => this.onSubmit(event));
    byId("details").addEventListener("htmx:afterSettle", ({ target }) => {
      target.querySelector(".chosen, .notice")?.scrollIntoView({ block: "nearest" });
    });
  }

  // The state that each finding stands for. A reading's number falls in one.
  get states() {
    return new Map(this.findings.map(({ id, state }) => [id, state]));
  }

  figuresOf(id) {
    return Object.hasOwn(this.figures, id) ? this.figures[id] : [];
  }

  // With no answer, the finding is removed.
  set(id, answer) {
    if (answer === undefined) this.wanted.delete(id);
    else this.wanted.set(id, answer);
    this.propagate();
  }

  toggle(id, answer) {
    this.set(id, this.wanted.get(id) === answer ? undefined : answer);
  }

  async propagate() {
    this.asking?.abort();
    this.asking = new AbortController();
    const { signal } = this.asking;
    try {
      const result = await this.fetchBeliefs(signal);
      this.figures = result.figures;
      this.findings = result.evidence;
      byId("sampled").hidden = result.exact;
    } catch (error) {
      if (signal.aborted) return;
      showToast(error instanceof TypeError ? "The server cannot be reached. Try again." : error.message);
    }
    this.wanted = answersOf(this.findings);
    this.view.showBeliefs();
    this.listEvidence();
    this.select(this.selected);
  }

  async fetchBeliefs(signal) {
    const query = queryOf(this.wanted);
    if (this.view.showsDecisions?.()) query.set("decisions", "");
    const response = await fetch(`${this.addresses.beliefs}?${query}`, { signal, headers: { "HX-Request": "true" } });
    if (response.status >= 500) throw new Error("The server could not do that. Try again.");
    if (!response.ok) throw new Error(await response.text());
    const result = await response.json();
    if (result.key !== this.draftKey) throw new Error("The draft has changed since this page was loaded. Reload it.");
    return result;
  }

  // `parent` picks one of the arcs into the node.
  select(id, parent) {
    if (id !== this.selected) byId("details").replaceChildren();
    this.selected = id;
    byId("findings").hidden = Boolean(id);
    byId("details").hidden = !id;
    this.view.showSelected();
    this.keepInAddresses();
    if (!id) return;
    const query = queryOf(answersOf(this.findings));
    query.set("id", id);
    if (parent) query.set("arc", parent);
    if (this.view.isGraph) query.set("graph", "");
    const loading = htmx.ajax("GET", `${this.addresses.details}?${query}`, { source: "#details", target: "#details" });
    loading.catch(() => {}); // sending.js reports the failure
  }

  listEvidence() {
    const chips = this.findings.map(({ id, answer, label }) => {
      const chip = document.createElement("button");
      chip.className = "chip";
      chip.textContent = label;
      chip.title = "Remove this evidence";
      chip.dataset.node = id;
      chip.dataset.state = answer;
      return chip;
    });
    byId("chips").replaceChildren(...chips);
    for (const element of this.page.querySelectorAll("[data-with-evidence]")) element.hidden = !chips.length;
    byId("no-evidence").hidden = chips.length > 0;
  }

  // So that reloading, another view and another page of this one all keep the evidence.
  keepInAddresses() {
    const evidence = queryOf(answersOf(this.findings));
    for (const link of document.querySelectorAll("a[data-keeps-evidence]")) link.search = evidence;
    for (const link of this.page.querySelectorAll("[data-pages] a")) link.search = withEvidence(link.search, evidence);
    const fields = evidence.getAll("e").map((value) => {
      return Object.assign(document.createElement("input"), { type: "hidden", name: "e", value });
    });
    this.page.querySelector("[data-evidence-fields]")?.replaceChildren(...fields);
    const query = withEvidence(location.search, evidence);
    if (this.selected) query.set("id", this.selected);
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  }

  onClick(event) {
    if (this.view.ignores?.(event)) return;
    const action = event.target.closest("[data-action]")?.dataset.action;
    const state = event.target.closest("[data-state]");
    if (state) {
      event.preventDefault();
      this.toggle(state.closest("[data-node]").dataset.node, state.dataset.state);
    } else if (action === "clear") {
      this.wanted.clear();
      this.propagate();
    } else if (action === "close") {
      this.select(null);
    }
  }

  onSubmit(event) {
    if (!event.target.matches("[data-reading]")) return;
    event.preventDefault();
    const fields = new FormData(event.target);
    this.set(fields.get("reading"), fields.get("number"));
  }
}

function withEvidence(search, evidence) {
  const query = new URLSearchParams(search);
  for (const name of ["e", "id", "reading", "number"]) query.delete(name);
  for (const finding of evidence.getAll("e")) query.append("e", finding);
  return query;
}
