// Made-up graphs, in the graph format.

import type { NodeJson } from "../src/model/graphJson";

/** A task: its id, its time, and the ids of those that it reads. */
export type Sketch = [id: string, seconds: number | undefined, ...reads: string[]];

/** Each task makes one value, of a megabyte for each second that it takes. */
export function sketch(id: string, tasks: Sketch[]): NodeJson {
  const sizes = new Map(tasks.map(([task, time]) => [task, time && Math.round(time * 1e6)]));
  return {
    version: 1,
    id,
    nodes: tasks.map(([task, time, ...reads]) => ({
      id: task,
      task: task.replace(/\[.*/, ""),
      inputs: reads,
      outputs: [task],
      cost: { time, bytesStored: sizes.get(task) },
    })),
    edges: tasks.flatMap(([to, , ...reads]) =>
      reads.map((from, input) => ({ from, to, input, cost: { bytesMoved: sizes.get(from) } })),
    ),
  };
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, i) => i);
}

/** Returns a repeatable source of numbers from 0 to 1. */
export function random(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Stitches overlapping images together, with four tasks for each tile and four more. */
export function mosaic(tiles: number): NodeJson {
  const next = random(7919);
  const each = (task: string, time: number, reads: (i: number) => string[]) =>
    range(tiles).map((i): Sketch => [`${task}[${i}]`, time * (0.5 + next()), ...reads(i)]);
  const all = (task: string) => range(tiles).map((i) => `${task}[${i}]`);
  return sketch("mosaic", [
    ["catalogue", 2],
    ...each("fetch", 3, () => ["catalogue"]),
    ...each("project", 12, (i) => [`fetch[${i}]`]),
    ...each("overlap", 1, (i) => [`project[${i}]`, `project[${(i + 1) % tiles}]`]),
    ["background", 6, ...all("overlap")],
    ...each("correct", 2, (i) => [`project[${i}]`, "background"]),
    ["stitch", 20, ...all("correct")],
    ["preview", 4, "stitch"],
  ]);
}

export function chain(length: number): NodeJson {
  return sketch(
    "chain",
    range(length).map((i) => [`t${i}`, 1, ...(i > 0 ? [`t${i - 1}`] : [])]),
  );
}

/** Has nothing to stack by: each task has a name of its own, and reads any three before it. */
export function tangle(size: number, seed: number): NodeJson {
  const next = random(seed);
  const name = (i: number) => i.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
  const reads = (i: number) => range(Math.min(i, 3)).map(() => name(Math.floor(next() * i)));
  return sketch(
    "tangle",
    range(size).map((i) => [name(i), next(), ...reads(i)]),
  );
}

/** Has a sub-pipeline, whose slow member is not on the way to its output. */
export const NESTED: NodeJson = {
  version: 1,
  id: "sales",
  nodes: [
    { id: "load", outputs: ["rows"], cost: { time: 2 }, attributes: { cache: "hit" } },
    {
      id: "rates",
      outputs: ["rates"],
      cost: { time: 1 },
      attributes: { cache: "miss: input 'hits' changed" },
    },
    {
      id: "clean",
      inputs: ["rows"],
      outputs: ["tidy"],
      nodes: [
        { id: "trim", inputs: ["raw"], outputs: ["trimmed"], cost: { time: 3 } },
        { id: "audit", inputs: ["trimmed"], cost: { time: 4 } },
      ],
      edges: [{ from: "trim", to: "audit" }],
      inputTargets: [[{ node: "trim" }]],
      outputSources: [{ node: "trim" }],
    },
    { id: "report", inputs: ["table", "exchange"], cost: { time: 5 } },
  ],
  edges: [
    { from: "load", to: "clean", cost: { bytesMoved: 4e6 } },
    { from: "clean", to: "report" },
    { from: "rates", to: "report", input: 1 },
  ],
};
