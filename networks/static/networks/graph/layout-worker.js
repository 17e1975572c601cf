// Lays the network out from left to right, off the page's thread. Left to itself, dagre makes one very long column of
// a fan and leaves most of the picture empty. So columns are chosen here to suit the window, dagre puts each in the
// order that crosses least, and they are then packed.
"use strict";

const COLUMN_GAP = 80, WIDEST_GAP = 190, NODE_GAP = 14, TRUNK_GAP = 8;
const enough = (count) => (count > 16 ? 0.46 : 0.68); // no scale above this is worth longer arcs
const HOPELESS = 0.22; // if it cannot be read whole anyway, short arcs matter more than its shape
const SWEEPS = 40;
const CROWD = 150, HUB = 12; // among that many nodes, one with more arcs than this must not pull the rest together

onmessage = ({ data }) => {
  importScripts(data.library);
  const nodes = data.nodes.map((node) => ({ ...node, parents: [], children: [] })); // parents first
  const arcs = data.arcs.map(([from, to]) => ({ from: nodes[from], to: nodes[to] }));
  for (const { from, to } of arcs) from.children.push(to), to.parents.push(from);
  for (const arc of nodes.length > CROWD ? arcs : []) arc.hub = [arc.to, arc.from].find(isHub);
  for (const node of nodes.toReversed()) node.below = node.children.reduce((most, child) => Math.max(most, child.below + 1), 0);
  const columns = arrange(nodes, arcs, bestRoom(nodes, arcs, data.nodeWidth + COLUMN_GAP, data));
  (nodes.length > CROWD && nodes.some((node) => node.outline) ? orderByOutline : order)(columns);
  for (const column of columns) column.sort((a, b) => a.y - b.y);
  const height = pack(columns, nodes.length > CROWD ? 1.25 : 1);
  const spare = ((height * data.width) / data.height - columns.length * data.nodeWidth) / columns.length;
  const gap = Math.min(WIDEST_GAP, Math.max(COLUMN_GAP, spare)), pitch = data.nodeWidth + gap;
  const place = (item) => ({ x: item.column * pitch + data.nodeWidth / 2, y: item.y });
  const routes = arcs.map(({ path }) => path.map(place));
  postMessage({ width: columns.length * pitch - gap, height, places: nodes.map(place), routes, faint: arcs.map(({ hub }) => Boolean(hub)) });
};

const isHub = ({ parents, children }) => !(parents.length && children.length) && parents.length + children.length > HUB;

// The height to allow the nodes of one column, so that the whole can be shown largest.
function bestRoom(nodes, arcs, pitch, { width, height }) {
  const scaleOf = (columns) => Math.min(enough(nodes.length), width / (columns.length * pitch), height / tallest(columns));
  const natural = arrange(nodes, arcs, Infinity);
  let best = { room: Infinity, scale: scaleOf(natural) };
  for (let room = Math.min(tallest(natural), height / HOPELESS); room > height && nodes.length < 400; room *= 0.93) {
    const scale = scaleOf(arrange(nodes, arcs, room));
    if (scale > HOPELESS && scale > best.scale * 1.04) best = { room, scale };
  }
  return best.room;
}

// Columns of nodes, and of the trunks in which long arcs cross them. Arcs with an end in common share a trunk.
function arrange(nodes, arcs, room) {
  const columns = assignColumns(nodes, room).map(() => []);
  for (const node of nodes) columns[node.column].push(Object.assign(node, { before: new Set(), after: new Set(), out: [], in: [] }));
  for (const arc of arcs) {
    const { from, to } = arc, shared = arc.hub ?? (from.children.length >= to.parents.length ? from : to);
    const trunks = shared === from ? from.out : to.in;
    arc.path = [from];
    for (let column = from.column + 1; column < to.column; column++) {
      if (!trunks[column]) columns[column].push((trunks[column] = { column, height: 0, before: new Set(), after: new Set() }));
      arc.path.push(trunks[column]);
    }
    arc.path.push(to);
    const joined = arc.path.filter((item) => !arc.hub || item === arc.hub || !item.height);
    joined.slice(1).forEach((item, index) => (item.before.add(joined[index]), joined[index].after.add(item)));
  }
  return columns;
}

// Fill each column with the nodes that have most still to come after them, then draw early ones up to their children.
function assignColumns(nodes, room) {
  const used = [], since = (node) => Math.max(...node.parents.map((parent) => parent.column), 0);
  for (const node of nodes) node.column = Infinity;
  for (let waiting = nodes; waiting.length; waiting = waiting.filter((node) => node.column === Infinity)) {
    const column = used.push(0) - 1;
    const ready = waiting.filter((node) => node.parents.every((parent) => parent.column < column));
    for (const node of ready.sort((a, b) => b.below - a.below || since(a) - since(b))) {
      if (used[column] && used[column] + node.height + NODE_GAP > room) continue;
      used[(node.column = column)] += node.height + NODE_GAP;
    }
  }
  for (const node of nodes.toReversed()) {
    if (node.children.length <= node.parents.length) continue;
    let column = node.children.reduce((least, child) => Math.min(least, child.column - 1), Infinity);
    while (column > node.column && used[column] + node.height + NODE_GAP > room) column--;
    used[node.column] -= node.height + NODE_GAP;
    used[(node.column = column)] += node.height + NODE_GAP;
  }
  return used;
}

function order(columns) {
  const items = columns.flat(), names = new Map(items.map((item, index) => [item, `n${index}`]));
  const graph = new dagre.graphlib.Graph();
  // dagre keeps a rank free between ours for the labels of arcs, and puts a root of its own before them all.
  const ranker = (ranked) => ranked.nodes().forEach((name) => (ranked.node(name).rank = 1 + 2 * (items[name.slice(1)]?.column ?? -0.5)));
  graph.setGraph({ rankdir: "LR", nodesep: TRUNK_GAP, edgesep: 0, ranker });
  for (const item of items) graph.setNode(names.get(item), { width: 10, height: item.height + 1 });
  for (const item of items) for (const next of item.after) graph.setEdge(names.get(item), names.get(next), {});
  dagre.layout(graph);
  for (const item of items) item.y = graph.node(names.get(item)).y / graph.graph().height;
}

// In a crowd dagre scatters each branch. The experts' outline keeps it together, with its observations beside it.
function orderByOutline(columns) {
  const items = columns.flat(), last = items.reduce((most, item) => Math.max(most, item.outline ?? 0), 0);
  for (const item of items) item.y = item.outline ? item.outline / last : 0.5;
  for (let sweep = 0; sweep < SWEEPS; sweep++) for (const item of items) if (!item.outline) item.y = wantedBy(item);
}

function wantedBy(item) {
  const joined = [...item.before, ...item.after];
  return joined.length ? joined.reduce((sum, other) => sum + other.y, 0) / joined.length : item.y;
}

const spaceOf = (item) => item.height + (item.height ? NODE_GAP : TRUNK_GAP);
const heightOf = (column) => column.reduce((sum, item) => sum + spaceOf(item), 0);
const tallest = (columns) => Math.max(...columns.map(heightOf));

// Within the height of the fullest column, move each item towards those that it is joined to.
function pack(columns, slack) {
  const height = slack * tallest(columns);
  for (const item of columns.flat()) item.y *= height;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of sweep % 2 ? columns.toReversed() : columns) settle(column, height);
  }
  return height;
}

// The places nearest to those wanted that keep the order and the gaps: items that would overlap move as one block.
function settle(column, height) {
  const blocks = [];
  let offset = 0;
  for (const item of column) {
    const weight = item.before.size + item.after.size || 1;
    item.offset = offset + spaceOf(item) / 2;
    offset += spaceOf(item);
    let block = { count: 1, weight, sum: weight * (wantedBy(item) - item.offset) };
    while (blocks.length && blocks.at(-1).sum / blocks.at(-1).weight > block.sum / block.weight) {
      const last = blocks.pop();
      block = { count: last.count + block.count, weight: last.weight + block.weight, sum: last.sum + block.sum };
    }
    blocks.push(block);
  }
  const shifts = blocks.flatMap(({ count, weight, sum }) => Array(count).fill(Math.max(0, Math.min(height - offset, sum / weight))));
  column.forEach((item, index) => (item.y = item.offset + shifts[index]));
}
