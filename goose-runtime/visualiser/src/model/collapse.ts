// Layout takes more than linear time and people take in only so much, so a large graph is drawn
// with some of its nodes in stacks. A stack holds nodes of one depth, or a run of nodes in
// topological order, so stacking never makes a cycle.

import { greatest, groupBy } from "./collections";
import { depths, linksOf, type Graph, type Link } from "./graph";
import { nest } from "./nest";
import { whole } from "./quantities";
import { nameAfterKinds, summarise } from "./summary";

/** Any graph of this many nodes is within the limits below, however it is wired. */
const FEW = 16;
const MOST_BOXES = 120;
const MOST_LEVELS = 40;
/** Layout's work grows with the sum of the levels that each arrow descends. */
const MOST_DESCENT = 700;
const FAN_OUT = 5;
const MOST_ABREAST = 6;
const PAGE = 50;

type Groups = number[][];

/** Returns a graph that is small enough to draw. Unless `eager`, it stacks only if it must. */
export function collapse(graph: Graph, eager: boolean): Graph {
  const size = graph.nodes.length;
  if (size <= FEW) return graph;
  const links = linksOf(graph);
  const depth = depths(size, links);
  const order = [...graph.nodes.keys()].sort((a, b) => depth[a] - depth[b]);
  const levels = [...groupBy(order, (node) => depth[node]).values()];

  const singles = order.map((node) => [node]);
  const alike = levels.map((level) => stackAlike(level, graph));
  const narrow = alike.flatMap((groups, i) =>
    groups.length > MOST_ABREAST ? [levels[i]] : groups,
  );
  const byKind = [...(eager ? [] : [singles]), narrow, alike.flat(), singles, levels];
  const fitting = byKind.find((groups) => fits(groups, links, size));
  if (fitting) return nest(graph, fitting, "stack", nameAfterKinds);

  const length = fits(runs(order, PAGE), links, size) ? PAGE : Math.ceil(size / FEW);
  return nest(graph, runs(order, length), "stack", (members, run) => {
    const first = run * length;
    return `${whole(first + 1)}–${whole(first + members.length)}: ${nameAfterKinds(members)}`;
  });
}

function stackAlike(level: number[], graph: Graph): Groups {
  const kinds = groupBy(level, (node) => summarise(graph.nodes[node]).kinds.toSorted().join("\n"));
  return [...kinds.values()].flatMap((group) =>
    group.length >= FAN_OUT ? [group] : group.map((node) => [node]),
  );
}

function runs(order: number[], length: number): Groups {
  return Array.from({ length: Math.ceil(order.length / length) }, (_, run) =>
    order.slice(run * length, (run + 1) * length),
  );
}

/** One stack of everything does not fit: opening it would lead nowhere. */
function fits(groups: Groups, links: Link[], size: number): boolean {
  if (groups.length < 2 || groups.length > MOST_BOXES) return false;
  const groupOf = new Int32Array(size);
  groups.forEach((group, position) => {
    for (const node of group) groupOf[node] = position;
  });
  const pairs = new Set(links.map(([from, to]) => groupOf[from] * MOST_BOXES + groupOf[to]));
  const arrows = [...pairs]
    .map((pair): Link => [Math.floor(pair / MOST_BOXES), pair % MOST_BOXES])
    .filter(([from, to]) => from !== to);
  const depth = depths(groups.length, arrows);
  const descent = arrows.reduce((total, [from, to]) => total + depth[to] - depth[from], 0);
  return greatest(depth) < MOST_LEVELS && descent <= MOST_DESCENT;
}
