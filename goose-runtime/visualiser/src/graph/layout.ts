// Gives boxes their places, and arrows their routes.

import {
  Graph,
  layout,
  type EdgeLabel,
  type GraphLabel,
  type NodeLabel,
  type Point,
} from "@dagrejs/dagre";
import { greatest } from "../model/collections";
import type { Port } from "../model/graph";
import type { Arrow, Box, Diagram } from "./diagram";

const GAP = 26;
const LEVEL_GAP = 48;
/** The shape of a canvas, which a drawing should come near. */
const ASPECT = 1.8;
const MOST_STRETCH = 1.6;
/** An arrow runs straight for at least this far above and below the middle of a level that it passes. */
const CLEARANCE = 26;
const LABEL_HEIGHT = 15;
const LETTER_WIDTH = 6;
/** Where along a curve to try its label, in turn. */
const LABEL_PLACES = [0.5, 0.35, 0.65, 0.2];

export function place({ boxes, arrows }: Diagram): void {
  if (arrows.length === 0) {
    placeInGrid(boxes);
  } else {
    placeInLevels(boxes, arrows);
    placeLabels(boxes, arrows);
  }
}

function placeInGrid(boxes: Box[]): void {
  const width = greatest(boxes.map((box) => box.width));
  const height = greatest(boxes.map((box) => box.height));
  const columns = Math.round(Math.sqrt((ASPECT * boxes.length * (height + GAP)) / (width + GAP)));
  boxes.forEach((box, i) => {
    box.width = width;
    box.x = (i % columns) * (width + GAP);
    box.y = Math.floor(i / columns) * (height + GAP);
  });
}

function placeInLevels(boxes: Box[], arrows: Arrow[]): void {
  const dagre = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  dagre.setGraph({ nodesep: GAP, edgesep: arrows.length > 40 ? 6 : 36, ranksep: LEVEL_GAP });
  boxes.forEach(({ width, height }, i) => dagre.setNode(String(i), { width, height }));
  for (const { from, to } of arrows) dagre.setEdge(String(from.node), String(to.node), {});
  layout(dagre);

  // Dagre breaks ties from right to left, and sockets are in order from left to right. A wide
  // drawing also has height to spare, in which its arrows can be told apart.
  const { width = 1, height = 1 } = dagre.graph();
  const stretch = Math.min(MOST_STRETCH, Math.max(1, width / height / ASPECT));
  const moved = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: width - x, y: y * stretch });

  boxes.forEach((box, i) => {
    const { x, y } = moved(dagre.node(String(i)));
    box.x = x - box.width / 2;
    box.y = y - box.height / 2;
  });
  const socket = ({ node, endpoint }: Port, side: "inputs" | "outputs") => {
    const box = boxes[node];
    const x = box.x + (box.width * (endpoint + 0.5)) / Math.max(1, box[side].length);
    return { x, y: side === "inputs" ? box.y : box.y + box.height };
  };
  const clearance = (level: number) =>
    Math.max(
      CLEARANCE,
      ...boxes.map(({ y, height }) => (y < level && level < y + height ? height / 2 : 0)),
    );
  for (const arrow of arrows) {
    const { points = [] } = dagre.edge(String(arrow.from.node), String(arrow.to.node));
    // Dagre gives the two ends, and between them a point in every gap and on every level.
    const levels = points
      .slice(1, -1)
      .filter((_, i) => i % 2 === 1)
      .map(moved);
    arrow.route = [
      socket(arrow.from, "outputs"),
      ...levels.flatMap(({ x, y }) => [
        { x, y: y - clearance(y) },
        { x, y: y + clearance(y) },
      ]),
      socket(arrow.to, "inputs"),
    ];
  }
}

/** Labels the arrows that move most first, and leaves out a label that would cover anything. */
function placeLabels(boxes: Box[], arrows: Arrow[]): void {
  const taken = boxes.map(({ x, y, width, height }) => ({
    x: x + width / 2,
    y: y + height / 2,
    width,
    height,
  }));
  const free = ({ x, y }: Point, width: number) =>
    taken.every(
      (other) =>
        2 * Math.abs(x - other.x) > other.width + width ||
        2 * Math.abs(y - other.y) > other.height + LABEL_HEIGHT,
    );
  const labelled = arrows.filter(({ label }) => label);
  for (const arrow of labelled.sort((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0))) {
    const { route, label } = arrow;
    const width = label.length * LETTER_WIDTH + 14;
    const stretches = [route.slice(route.length / 2 - 1), route, route.slice(-2)];
    arrow.labelAt = stretches
      .flatMap(([from, to]) => LABEL_PLACES.map((share) => along(from, to, share)))
      .find((point) => free(point, width));
    if (arrow.labelAt) taken.push({ ...arrow.labelAt, width, height: LABEL_HEIGHT });
  }
}

/** Returns an SVG path through points, which leaves and reaches each of them vertically. */
export function curve([first, ...rest]: Point[]): string {
  const bends = rest.map(({ x, y }, i) => {
    const from = i === 0 ? first : rest[i - 1];
    const middle = (from.y + y) / 2;
    return `C${from.x} ${middle} ${x} ${middle} ${x} ${y}`;
  });
  return `M${first.x} ${first.y}${bends.join("")}`;
}

/** Returns a point on the {@link curve} between two others. */
function along(from: Point, to: Point, t: number): Point {
  return {
    x: from.x + (to.x - from.x) * t * t * (3 - 2 * t),
    y: from.y + (to.y - from.y) * (1.5 * t * (1 - t) + t ** 3),
  };
}
