import { flatten } from "./flatten";
import { descendants, topology, type Graph, type Node } from "./graph";
import { summarise } from "./summary";

export interface CriticalPath {
  /** In running order. A job's tasks run in turn, so the path holds all of them or none. */
  tasks: Node[];
  seconds: number;
}

/** Returns the chain of tasks and jobs that takes longest, or nothing if none takes any time. */
export function criticalPath(graph: Graph): CriticalPath | undefined {
  const { units, links } = flatten(graph, ["region"]);
  const { order, next } = topology(units.length, links);
  const remaining = new Float64Array(units.length);
  const longest = (among: number[]) =>
    among.length === 0 ? undefined : among.reduce((a, b) => (remaining[b] > remaining[a] ? b : a));
  for (const unit of order.toReversed()) {
    const after = longest(next[unit]);
    remaining[unit] =
      (summarise(units[unit]).seconds ?? 0) + (after === undefined ? 0 : remaining[after]);
  }
  const first = longest(order);
  if (first === undefined || remaining[first] === 0) return undefined;
  const path: Node[] = [];
  for (let unit: number | undefined = first; unit !== undefined; unit = longest(next[unit])) {
    descendants(units[unit], path);
  }
  return { tasks: path.filter((node) => node.kind === "task"), seconds: remaining[first] };
}
