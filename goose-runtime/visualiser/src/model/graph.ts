/** The amounts of the graph format, in seconds and bytes. One that is absent is unknown. */
export type Cost = Partial<
  Record<"time" | "cpu" | "gpu" | "memory" | "bytesMoved" | "bytesStored", number>
>;

export type Attributes = Partial<Record<string, string>>;

export interface Needs {
  cpus?: number;
  memory?: number;
  gpus?: number;
  labels?: string[];
  maxConcurrent?: number;
}

export interface Endpoint {
  name: string;
  attributes: Attributes;
}

/** An endpoint of one of a graph's members, both by position. */
export interface Port {
  node: number;
  endpoint: number;
}

export interface Edge {
  from: Port;
  to: Port;
  bytes?: number;
}

interface Element {
  id: string;
  task: string;
  inputs: Endpoint[];
  outputs: Endpoint[];
  axes: string[];
  needs: Needs;
  cost: Cost;
  attributes: Attributes;
}

export interface Task extends Element {
  kind: "task";
}

/** A `stack` is in no file: it holds nodes that are drawn as one to save room. */
export interface Graph extends Element {
  kind: "region" | "fused" | "stack";
  nodes: Node[];
  edges: Edge[];
  inputTargets: Port[][];
  outputSources: Port[];
}

export type Node = Task | Graph;

/** Returns a node and all that it holds, at any depth, parents first. */
export function descendants(node: Node, into: Node[] = []): Node[] {
  into.push(node);
  if (node.kind !== "task") {
    for (const member of node.nodes) descendants(member, into);
  }
  return into;
}

/** A member's position in its graph, and that of one that waits for it. */
export type Link = readonly [from: number, to: number];

export function linksOf(graph: Graph): Link[] {
  return graph.edges.map(({ from, to }) => [from.node, to.node]);
}

/** Returns the positions in an order that every link follows, and what waits for each. */
export function topology(size: number, links: Link[]): { order: number[]; next: number[][] } {
  const next = Array.from({ length: size }, (): number[] => []);
  const waits = new Int32Array(size);
  for (const [from, to] of links) {
    next[from].push(to);
    waits[to]++;
  }
  const order = [...next.keys()].filter((node) => waits[node] === 0);
  for (const node of order) {
    for (const later of next[node]) {
      if (--waits[later] === 0) order.push(later);
    }
  }
  if (order.length < size) throw new Error("its jobs wait for each other in a cycle");
  return { order, next };
}

/** Returns the length of the longest chain of links that leads to each position. */
export function depths(size: number, links: Link[]): Int32Array {
  const { order, next } = topology(size, links);
  const depth = new Int32Array(size);
  for (const node of order) {
    for (const later of next[node]) depth[later] = Math.max(depth[later], depth[node] + 1);
  }
  return depth;
}
