// Which nodes are drawn: the whole network, less what is folded, or one branch, or one neighbourhood.

export const COMFORTABLE = 60; // nodes that can still be read at once
const isChoice = (node) => node.kind === "decision" || node.kind === "utility";

export class Scope {
  constructor(described) {
    this.nodes = new Map(described.map((node) => [node.id, { ...node, children: [], under: [] }]));
    for (const node of this.nodes.values()) {
      node.parents = node.parents.map((id) => this.nodes.get(id));
      for (const parent of node.parents) parent.children.push(node);
      node.heading = this.nodes.get(node.heading);
      node.heading?.under.push(node);
    }
    this.all = [...this.nodes.values()]; // parents first
    this.root = this.all.find((node) => node.outline === 1);
    this.folded = new Set();
    this.branch = this.focus = null;
    this.reach = 1;
    this.observations = true;
    this.choices = true;
    this.startReadable();
  }

  startReadable() {
    if (this.root) this.choices = this.all.length <= COMFORTABLE;
    if (this.root) return this.foldBelow(this.root);
    if (this.all.length <= 2 * COMFORTABLE) return;
    const modest = this.all.filter((node) => neighboursOf(node).length <= 20);
    this.focus = modest.reduce((a, b) => (neighboursOf(b).length > neighboursOf(a).length ? b : a), modest[0]) ?? null;
  }

  // Open as many whole levels under this cause as stay readable, and at least one.
  foldBelow(top) {
    const levels = [[top]];
    while (levels.at(-1).length) levels.push(levels.at(-1).flatMap((node) => node.under));
    for (const node of levels.flat()) this.folded.delete(node);
    if (this.visible().size <= COMFORTABLE) return;
    for (const node of levels.slice(1).flat()) if (node.under.length) this.folded.add(node);
    for (const level of levels.slice(1)) {
      for (const node of level) this.folded.delete(node);
      if (this.visible().size <= 0.75 * COMFORTABLE) continue;
      for (const node of level) if (node.under.length) this.folded.add(node);
      break;
    }
  }

  // How many nodes folding this one hides at least. Without a hierarchy, a branch is what hangs on the node alone.
  branchSize(node) {
    const below = this.root ? node.under : node.children.filter((child) => child.parents.length === 1);
    return (node.size ??= below.reduce((sum, each) => sum + 1 + this.branchSize(each), 0));
  }

  toggleFold(node) {
    if (!this.folded.delete(node)) this.folded.add(node);
  }

  showBranch(node) {
    this.focus = null;
    this.branch = node === this.root ? null : node;
    this.foldBelow(node);
  }

  showEverything() {
    this.branch = this.focus = null;
    this.folded.clear();
  }

  visible() {
    const shown = this.focus ? this.neighbourhood() : this.root ? this.openHierarchy() : this.unfolded();
    for (const node of shown) if (node.kind === "utility") for (const parent of node.parents) if (isChoice(parent)) shown.add(parent);
    for (const node of shown) if (node.kind === "decision") for (const child of node.children) if (child.parents.every((each) => shown.has(each))) shown.add(child);
    return new Set(this.all.filter((node) => shown.has(node) && (node === this.focus || this.allows(node))));
  }

  allows(node) {
    return isChoice(node) ? this.choices : this.observations || node.outline || !this.root;
  }

  neighbourhood() {
    const shown = new Set([this.focus]);
    const passes = (node) => this.allows(node) || isChoice(this.focus);
    for (let step = 0; step < this.reach; step++) {
      for (const node of [...shown]) for (const next of neighboursOf(node)) if (passes(next)) shown.add(next);
    }
    return shown;
  }

  // The open causes, what their rows list, and whatever belongs to no row.
  openHierarchy() {
    const causes = new Set([this.branch ?? this.root]);
    for (const cause of causes) if (!this.folded.has(cause)) for (const next of cause.under) causes.add(next);
    const shown = new Set(causes);
    const whole = !this.branch && !this.folded.size;
    for (const node of this.all) {
      if (node.outline) continue;
      const rows = neighboursOf(node).filter((next) => next.outline);
      const unlisted = !rows.length && !this.branch && !isChoice(node);
      if (whole || unlisted || rows.some((cause) => causes.has(cause))) shown.add(node);
    }
    return shown;
  }

  unfolded() {
    const shown = new Set();
    for (const node of this.all) {
      if (!node.parents.length || node.parents.some((parent) => shown.has(parent) && !this.folded.has(parent))) shown.add(node);
    }
    return shown;
  }

  search(text) {
    const words = plain(text).split(/\s+/).filter(Boolean);
    if (!words.length) return [];
    const found = this.all.filter((node) => words.every((word) => (node.words ??= plain(`${node.label} ${node.id}`)).includes(word)));
    return found.sort((a, b) => isChoice(a) - isChoice(b) || a.label.length - b.label.length);
  }
}

const neighboursOf = (node) => [...node.parents, ...node.children];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
