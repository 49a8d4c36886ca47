// Turns one level of a graph into boxes and arrows.

import type { Point } from "@dagrejs/dagre";
import { groupBy, sum } from "../model/collections";
import type { Edge, Endpoint, Graph, Node, Port } from "../model/graph";
import { keyOf } from "../model/nest";
import { bytes, count } from "../model/quantities";
import { isCondition, nameOf, readingOf, recurrences, waits } from "../model/reading";
import { shortName } from "../model/summary";
import { place } from "./layout";

/** More endpoints than this share one socket. The inspector lists them all. */
const MOST_SOCKETS = 4;
const MOST_TERMINALS = 6;
const CARD_HEIGHT = 48;
const STRIP_HEIGHT = 18;
const RECURRENCE_HEIGHT = 20;
const TERMINAL_HEIGHT = 26;

export interface Box {
  /** Absent for a terminal, which stands for an input or output of the graph itself. */
  node?: Node;
  label: string;
  /** The names of the sockets. With none, arrows meet at the middle. */
  inputs: string[];
  outputs: string[];
  x: number;
  y: number;
  width: number;
  height: number;
}

/** All the edges between two sockets. */
export interface Arrow {
  from: Port;
  to: Port;
  bytes?: number;
  /** How its target reads it, and what it moves. Empty if there is nothing to say. */
  label: string;
  condition: boolean;
  route: Point[];
  /** Absent if it has no label, or if there is no room. */
  labelAt?: Point;
}

/** The first boxes are the graph's members, in their order. */
export interface Diagram {
  boxes: Box[];
  arrows: Arrow[];
}

export function draw(graph: Graph): Diagram {
  const boxes = graph.nodes.map(card);
  const edges = [...graph.edges];
  if (graph.kind !== "stack") {
    const input = addTerminals(boxes, graph.inputs, "input");
    const output = addTerminals(boxes, graph.outputs, "output");
    graph.inputTargets.forEach((targets, i) => {
      for (const to of targets) edges.push({ from: input(i), to });
    });
    graph.outputSources.forEach((from, i) => edges.push({ from, to: output(i) }));
  }
  const diagram = { boxes, arrows: merge(edges, boxes) };
  place(diagram);
  return diagram;
}

/** The endpoints of a job or a stack are only whatever crosses its boundary, in no chosen order. */
function declaresEndpoints(node: Node): boolean {
  return node.kind === "task" || node.kind === "region";
}

function card(node: Node): Box {
  const sockets = (endpoints: Endpoint[]) =>
    declaresEndpoints(node) && endpoints.length > 1 && endpoints.length <= MOST_SOCKETS
      ? endpoints.map(nameOf)
      : [];
  const label = shortName(node.id);
  const inputs = sockets(node.inputs);
  const outputs = sockets(node.outputs);
  const strips = Math.sign(inputs.length) + Math.sign(outputs.length);
  const badges = recurrences(node);
  const wanted = Math.max(
    label.length * 7.8 + (node.kind === "task" && !waits(node) ? 44 : 104),
    ...badges.map((badge) => badge.length * 6.6 + 56),
    inputs.length * (node.inputs.some(isCondition) ? 82 : 58),
    outputs.length * 58,
  );
  const width = Math.min(250, Math.max(176, Math.round(wanted)));
  return {
    node,
    label,
    inputs,
    outputs,
    x: 0,
    y: 0,
    width,
    height: CARD_HEIGHT + strips * STRIP_HEIGHT + badges.length * RECURRENCE_HEIGHT,
  };
}

/** Adds boxes for a graph's own endpoints, and returns the port for each position. */
function addTerminals(boxes: Box[], endpoints: Endpoint[], noun: string): (i: number) => Port {
  const first = boxes.length;
  const single = endpoints.length <= MOST_TERMINALS;
  for (const label of single ? endpoints.map(nameOf) : [count(endpoints.length, noun)]) {
    const width = Math.min(180, label.length * 7 + 30);
    boxes.push({ label, inputs: [], outputs: [], x: 0, y: 0, width, height: TERMINAL_HEIGHT });
  }
  return (i) => ({ node: first + (single ? i : 0), endpoint: 0 });
}

function merge(edges: Edge[], boxes: Box[]): Arrow[] {
  const socket = (port: Port, side: "inputs" | "outputs") =>
    boxes[port.node][side].length > 0 ? port : { node: port.node, endpoint: 0 };
  const ends = (edge: Edge) => ({
    from: socket(edge.from, "outputs"),
    to: socket(edge.to, "inputs"),
  });
  const bundles = groupBy(edges, (edge) => Object.values(ends(edge)).map(keyOf).join());
  return [...bundles.values()].map((bundle) => {
    // Edges that leave one output carry one value, which moves once.
    const values = new Map(bundle.map(({ from, bytes }) => [from.endpoint, bytes]));
    const moved = sum(values.values());
    const target = boxes[bundle[0].to.node].node;
    const inputs =
      target && declaresEndpoints(target) ? bundle.map(({ to }) => target.inputs[to.endpoint]) : [];
    return {
      ...ends(bundle[0]),
      bytes: moved,
      label: [...new Set(inputs.map(readingOf)), moved && bytes(moved)].filter(Boolean).join(" · "),
      condition: inputs.length > 0 && inputs.every(isCondition),
      route: [],
    };
  });
}

/** Returns the nearest card in a direction, preferring those that are straight ahead. */
export function neighbour(boxes: Box[], from: Box, dx: number, dy: number): Box | undefined {
  const distance = (box: Box) => {
    const x = box.x + box.width / 2 - from.x - from.width / 2;
    const y = box.y + box.height / 2 - from.y - from.height / 2;
    const ahead = x * dx + y * dy;
    const aside = Math.abs(x * dy) / 4 + Math.abs(y * dx) * 4;
    return box.node && ahead > STRIP_HEIGHT ? ahead + aside : Infinity;
  };
  const nearest = boxes.reduce((a, b) => (distance(b) < distance(a) ? b : a), from);
  return nearest === from ? undefined : nearest;
}
