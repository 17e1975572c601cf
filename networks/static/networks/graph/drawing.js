// Nodes and arcs as SVG. Shapes and shades are those of Figure 2 in Kjærulff and Madsen (2004).

export const WIDTH = 172;
const LINE = 15, ROW = 16, MOST_ROWS = 6, INSET = 16, ARROW = 9;
const ruler = document.createElement("canvas").getContext("2d");

function add(parent, tag, attributes = {}, text) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  if (text !== undefined) element.textContent = text;
  return element;
}

function widthOf(text, size) {
  ruler.font = `600 ${size}px Inter, system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

function cut(text, size, room) {
  if (widthOf(text, size) <= room) return text;
  let kept = [...text].slice(0, 40);
  while (kept.length > 1 && widthOf(`${kept.join("")}…`, size) > room) kept.pop();
  return `${kept.join("").trimEnd()}…`;
}

function wrap(text, size, room) {
  const lines = [];
  for (const word of text.slice(0, 160).split(/(?<=[\s_/-])/)) {
    if (lines.length && widthOf((lines.at(-1) + word).trimEnd(), size) <= room) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.map((line) => line.trim());
}

function fitted(text, size, room, most) {
  const lines = wrap(text, size, room);
  return [...lines.slice(0, most - 1), lines.slice(most - 1).join(" ")].filter(Boolean).map((line) => cut(line, size, room));
}

// The largest type in which the whole name fits, for reading from far away. A long word is broken if need be.
function headline(text, room, height) {
  for (const wording of [text, text.replace(/\p{L}{10}(?=\p{L}{4})/gu, "$&-")]) {
    for (const size of [30, 26, 23, 20, 18, 16]) {
      const lines = wrap(wording, size, room);
      const fits = lines.length * size * 1.05 <= height && lines.every((line) => widthOf(line, size) <= room);
      if (fits) return { size, lines };
    }
  }
  return { size: 14, lines: fitted(text, 14, room, Math.floor(height / 15)) };
}

export function shapeOf(node) {
  if (node.shape) return node.shape;
  if (node.kind === "utility") return (node.shape = { width: WIDTH, height: 76, lines: fitted(node.label, 12, 104, 3), rows: 0 });
  const lines = fitted(node.label, 13, WIDTH - 2 * INSET, 3);
  const rows = Math.min(node.states.length, MOST_ROWS);
  return (node.shape = { width: WIDTH, height: Math.max(72, 18 + lines.length * LINE + rows * ROW), lines, rows });
}

export class Drawing {
  constructor(layer) {
    this.layer = layer;
    this.nodes = new Map();
    this.arcs = [];
  }

  draw(nodes, arcs, layout, foldOf) {
    const fresh = document.createDocumentFragment();
    this.arcs = arcs.map(([from, to], index) => this.drawArc(fresh, nodes[from], nodes[to], layout.routes[index], layout.faint[index]));
    for (const element of fresh.querySelectorAll(".faint")) fresh.prepend(element);
    this.nodes = new Map(nodes.map((node, index) => [node, drawNode(fresh, node, layout.places[index], foldOf(node))]));
    this.layer.replaceChildren(fresh);
  }

  drawArc(parent, from, to, route, faint) {
    const kind = arcKind(from, to);
    const element = add(parent, "path", { class: `arc ${kind}${faint ? " faint" : ""}`, d: curve(route), "data-parent": from.id, "data-node": to.id });
    add(element, "title", {}, `${from.label} → ${to.label}`);
    return { from, to, element };
  }

  show(inspector) {
    const evidence = inspector.states;
    for (const [node, { element, rows, summary }] of this.nodes) {
      const known = inspector.figuresOf(node.id);
      element.classList.toggle("observed", evidence.has(node.id));
      rows.forEach(({ row, bar, figure }, index) => {
        const [share, text] = known[index] ?? [0, ""];
        bar.setAttribute("width", share * (WIDTH - 2 * INSET));
        figure.textContent = text;
        row.classList.toggle("set", evidence.get(node.id) === node.states[index][0]);
      });
      let x = 2 * INSET;
      for (const [index, part] of summary) {
        part.setAttribute("x", x);
        part.setAttribute("width", (known[index]?.[0] ?? 0) * (WIDTH - 4 * INSET));
        x += Number(part.getAttribute("width"));
      }
    }
  }

  // The arcs of one node stand out, and so do the nodes at their ends.
  highlight(selected, hovered) {
    const lit = hovered ?? selected;
    const joined = new Set(lit ? [lit, ...lit.parents, ...lit.children] : []);
    this.layer.classList.toggle("tracing", Boolean(hovered));
    for (const [node, { element }] of this.nodes) {
      element.classList.toggle("selected", node === selected);
      element.classList.toggle("joined", joined.has(node));
    }
    for (const { from, to, element } of this.arcs) element.classList.toggle("lit", from === lit || to === lit);
  }
}

function arcKind(from, to) {
  if (to.conditions?.includes(from.id)) return "condition";
  if (to.kind === "decision") return "known";
  if (to.kind === "utility") return "valued";
  return from.heading === to ? "hierarchy" : "";
}

function drawNode(parent, node, place, fold) {
  const { width, height, lines, rows: count } = shapeOf(node);
  const transform = `translate(${place.x - width / 2} ${place.y - height / 2})`;
  const element = add(parent, "g", { class: `node ${node.kind}`, transform, "data-node": node.id });
  add(element, "title", {}, node.label);
  const diamond = node.kind === "utility";
  if (diamond) add(element, "path", { class: "body", d: `M-2 ${height / 2}L${width / 2} -5L${width + 2} ${height / 2}L${width / 2} ${height + 5}Z` });
  else add(element, "rect", { class: "body", width, height, ...(node.kind === "decision" ? {} : { rx: 34, ry: 28 }) });

  const near = add(element, "g", { class: "near" });
  const top = (height - lines.length * LINE - count * ROW) / 2 - 1;
  lines.forEach((line, index) => add(near, "text", { class: "name", x: width / 2, y: top + 12 + index * LINE }, line));
  const rows = node.states.slice(0, count).map((state, index) => drawRow(near, state, top + 2 + lines.length * LINE + index * ROW));
  if (node.states.length > count) add(near, "text", { class: "more", x: width / 2, y: height - 1.5 }, `${node.states.length - count} more`);

  const far = add(element, "g", { class: "far" });
  const title = diamond ? headline(node.label, 116, 50) : headline(node.label, width - 18, height - 14);
  title.lines.forEach((line, index) => {
    const y = height / 2 - (diamond ? 0 : 2) + (index - (title.lines.length - 1) / 2) * title.size * 1.05 + title.size * 0.35;
    add(far, "text", { class: "name", x: width / 2, y, "font-size": title.size }, line);
  });
  // From far away, one strip stands for the bars: of the abnormal states, or of all where none is marked as such.
  const parts = diamond || node.kind === "decision" ? [] : (node.abnormal ?? [...node.states.keys()]);
  const summary = parts.map((index, turn) => [index, add(far, "rect", { class: `summary shade${turn % 3}`, y: height - 10, height: 7, width: 0 })]);
  if (fold) drawFold(element, width, fold);
  return { element, rows, summary, place };
}

function drawRow(parent, [state, label], y) {
  const room = WIDTH - 2 * INSET;
  const row = add(parent, "g", { class: "state", transform: `translate(${INSET} ${y})`, "data-state": state });
  add(row, "title", {}, label);
  add(row, "rect", { class: "track", width: room, height: ROW - 2, rx: 3 });
  const bar = add(row, "rect", { class: "belief", width: 0, height: ROW - 2, rx: 3 });
  add(row, "text", { x: 4, y: 11 }, cut(label, 10.5, room - 46));
  return { row, bar, figure: add(row, "text", { class: "figure", x: room - 4, y: 11 }) };
}

function drawFold(parent, width, { folded, size }) {
  const text = folded ? `+${size}` : "−";
  const room = folded ? 16 + 10 * text.length : 22;
  const handle = add(parent, "g", { class: `fold ${folded ? "closed" : ""}`, transform: `translate(${width - room + 8} -9)` });
  add(handle, "title", {}, folded ? "Unfold this branch" : "Fold this branch");
  add(handle, "rect", { width: room, height: 22, rx: 11 });
  add(handle, "text", { x: room / 2, y: 16 }, text);
}

// Level across each column that it passes, and bending only in the gaps, so that it never runs through a node.
function curve(route) {
  const steps = route.slice(1).map((next, index) => {
    const last = route[index], final = index === route.length - 2;
    const [from, to] = [last.x + WIDTH / 2, next.x - WIDTH / 2 - (final ? ARROW : 0)];
    const [middle, y] = [(from + to) / 2, next.y.toFixed(1)];
    return `C${middle} ${last.y.toFixed(1)} ${middle} ${y} ${to} ${y}H${final ? to + ARROW : next.x + WIDTH / 2}`;
  });
  return `M${route[0].x + WIDTH / 2} ${route[0].y.toFixed(1)}${steps.join("")}`;
}

// A file that stands alone: the whole drawing at full size, with its own styles.
export function asFile(svg, { width, height }, styles) {
  const copy = svg.cloneNode(true);
  for (const { name } of [...copy.attributes]) copy.removeAttribute(name);
  copy.setAttribute("class", "network");
  copy.setAttribute("viewBox", `-20 -20 ${width + 40} ${height + 40}`);
  copy.querySelector(".layer").removeAttribute("transform");
  for (const element of copy.querySelectorAll(".far, .fold:not(.closed)")) element.remove();
  for (const element of copy.querySelectorAll(".lit, .selected")) element.classList.remove("lit", "selected");
  const text = new XMLSerializer().serializeToString(copy).replace("<defs>", () => `<style><![CDATA[${styles}]]></style><defs>`);
  return new Blob([text], { type: "image/svg+xml" });
}
