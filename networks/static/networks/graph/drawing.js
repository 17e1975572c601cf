// Nodes and arcs as SVG. Shapes and shades are those of Figure 2 in Kjærulff and Madsen (2004).

const WIDTH = 172, LINE = 15, ROW = 16, MOST_ROWS = 6, INSET = 16;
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

// The largest type in which the whole name fits, for reading from far away.
function headline(text, room, height) {
  for (const size of [30, 26, 23, 20, 18, 16]) {
    const lines = wrap(text, size, room);
    if (lines.length * size * 1.05 <= height && lines.every((line) => widthOf(line, size) <= room)) return { size, lines };
  }
  return { size: 14, lines: fitted(text, 14, room, Math.floor(height / 15)) };
}

export function shapeOf(node) {
  if (node.shape) return node.shape;
  if (node.kind === "utility") return (node.shape = { width: WIDTH + 8, height: 76, lines: fitted(node.label, 12, 104, 3), rows: 0 });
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
    this.arcs = arcs.map(([from, to], index) => this.drawArc(fresh, nodes[from], nodes[to], layout.routes[index]));
    this.nodes = new Map(nodes.map((node, index) => [node, drawNode(fresh, node, layout.places[index], foldOf(node))]));
    this.layer.replaceChildren(fresh);
  }

  drawArc(parent, from, to, points) {
    const kind = to.kind === "decision" ? "known" : to.kind === "utility" ? "valued" : from.heading === to ? "hierarchy" : "";
    const element = add(parent, "path", { class: `arc ${kind}`, d: curve(points), "data-parent": from.id, "data-node": to.id });
    add(element, "title", {}, `${from.label} → ${to.label}`);
    return { from, to, element };
  }

  // `figures` has [share of the bar, text] for each state.
  show(figures, evidence) {
    for (const [node, { element, rows, summary }] of this.nodes) {
      const known = Object.hasOwn(figures, node.id) ? figures[node.id] : [];
      element.classList.toggle("observed", evidence.has(node.id));
      rows.forEach(({ row, bar, figure }, index) => {
        const [share, text] = known[index] ?? [0, ""];
        bar.setAttribute("width", share * (WIDTH - 2 * INSET));
        figure.textContent = text;
        row.classList.toggle("set", evidence.get(node.id) === node.states[index][0]);
      });
      const abnormal = node.abnormal?.reduce((sum, index) => sum + (known[index]?.[0] ?? 0), 0);
      summary?.setAttribute("width", abnormal * (WIDTH - 4 * INSET));
    }
  }

  highlight(chosen) {
    for (const [node, { element }] of this.nodes) element.classList.toggle("selected", node === chosen);
    for (const { from, to, element } of this.arcs) element.classList.toggle("lit", from === chosen || to === chosen);
  }
}

function drawNode(parent, node, place, fold) {
  const { width, height, lines, rows: count } = shapeOf(node);
  const transform = `translate(${place.x - width / 2} ${place.y - height / 2})`;
  const element = add(parent, "g", { class: `node ${node.kind}`, transform, "data-node": node.id });
  add(element, "title", {}, node.label);
  const diamond = node.kind === "utility";
  if (diamond) add(element, "path", { class: "body", d: `M0 ${height / 2}L${width / 2} -4L${width} ${height / 2}L${width / 2} ${height + 4}Z` });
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
  const summary = node.abnormal && add(far, "rect", { class: "summary", x: 2 * INSET, y: height - 8, height: 6, rx: 3, width: 0 });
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

function curve(points) {
  const at = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = points.slice(1, -1).map((point, index, inner) => {
    const next = inner[index + 1];
    return `Q${at(point)} ${at(next ? { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 } : points.at(-1))}`;
  });
  return `M${at(points[0])}${bends.join("") || `L${at(points.at(-1))}`}`;
}

// A file that stands alone: the whole drawing at full size, with its own styles.
export function asFile(svg, { width, height }, styles) {
  const copy = svg.cloneNode(true);
  for (const { name } of [...copy.attributes]) copy.removeAttribute(name);
  copy.setAttribute("class", "network");
  copy.setAttribute("viewBox", `-20 -20 ${width + 40} ${height + 40}`);
  copy.querySelector(".layer").removeAttribute("transform");
  for (const element of copy.querySelectorAll(".far, .fold:not(.closed)")) element.remove();
  const text = new XMLSerializer().serializeToString(copy).replace("<defs>", () => `<style><![CDATA[${styles}]]></style><defs>`);
  return new Blob([text], { type: "image/svg+xml" });
}
