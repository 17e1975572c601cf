// Lays out off the page's thread, since a thousand nodes take seconds. Tries a few shapes and keeps the one that
// can be shown largest.
"use strict";

const SEARCH_MS = 700;
const LARGE = 250;

onmessage = ({ data }) => {
  importScripts(data.library);
  const started = performance.now();
  let best;
  for (const [direction, stagger] of [["LR", 1], ["LR", 3], ["TB", 1], ["TB", 3], ["LR", 2], ["TB", 2], ["LR", 4], ["TB", 5]]) {
    const layout = layOut(data, direction, stagger);
    layout.scale = Math.min(1, data.width / layout.width, data.height / layout.height);
    if (!best || layout.scale > best.scale * 1.08) best = layout;
    if (best.scale === 1 || performance.now() - started > SEARCH_MS) break;
  }
  postMessage(best);
};

// `stagger` spreads the many ends of a fan over that many ranks, so that it does not make one very long row.
function layOut({ sizes, arcs }, direction, stagger) {
  const large = sizes.length > LARGE;
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: direction, nodesep: 14, edgesep: 5, ranksep: 46, ranker: large ? "tight-tree" : "network-simplex" });
  sizes.forEach(([width, height], index) => graph.setNode(`n${index}`, { width, height }));
  const lengths = staggered(sizes.length, arcs, stagger);
  arcs.forEach(([from, to], index) => graph.setEdge(`n${from}`, `n${to}`, { minlen: lengths[index] }));
  dagre.layout(graph);
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    direction,
    places: sizes.map((_, index) => graph.node(`n${index}`)).map(({ x, y }) => ({ x, y })),
    routes: arcs.map(([from, to]) => graph.edge(`n${from}`, `n${to}`).points),
  };
}

function staggered(count, arcs, stagger) {
  const into = Array(count).fill(0), outOf = Array(count).fill(0), turn = Array(count).fill(0), length = [];
  for (const [from, to] of arcs) outOf[from]++, into[to]++;
  return arcs.map(([from, to]) => {
    const [end, hub] = !outOf[to] && outOf[from] > 3 ? [to, from] : !into[from] && into[to] > 3 ? [from, to] : [];
    return end === undefined ? 1 : (length[end] ??= 1 + (turn[hub]++ % stagger));
  });
}
