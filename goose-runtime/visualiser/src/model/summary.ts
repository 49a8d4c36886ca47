import { remembered, sum } from "./collections";
import type { Node, Task } from "./graph";

/** What the tasks in a node come to. */
export interface Summary {
  tasks: number;
  /** The sum of the times that are known. */
  seconds?: number;
  /** The kinds of task, without repeats. */
  kinds: string[];
  /** How much was taken from the result cache. */
  cached: "all" | "some" | "none";
}

const summaries = new WeakMap<Node, Summary>();

export function summarise(node: Node): Summary {
  return remembered(summaries, node, () =>
    node.kind === "task"
      ? { tasks: 1, seconds: node.cost.time, kinds: [kindOf(node)], cached: cached(node) }
      : combine(node.nodes.map(summarise), node.cost.time),
  );
}

function combine(parts: Summary[], statedSeconds?: number): Summary {
  const states = new Set(parts.map((part) => part.cached));
  return {
    tasks: sum(parts.map((part) => part.tasks)) ?? 0,
    seconds: sum(parts.map((part) => part.seconds)) ?? statedSeconds,
    kinds: [...new Set(parts.flatMap((part) => part.kinds))],
    cached: states.size > 1 ? "some" : (parts.at(0)?.cached ?? "none"),
  };
}

/** Names a group of nodes after the kinds of task in it. */
export function nameAfterKinds(nodes: Node[]): string {
  const { kinds } = combine(nodes.map(summarise));
  return kinds.length <= 2 ? kinds.join(", ") : `${kinds[0]} +${kinds.length - 1} more`;
}

/** Drops `dev.goose.` from a pipeline and `dev.goose.Momentum.` from a task, but leaves `plot.R`. */
export function shortName(name: string): string {
  return (
    /^(?:[\w$]+\.)+(?:[A-Z][\w$]*\.(.+)|[\w$]+\.([A-Z][\w$]*))$/.exec(name)?.slice(1).join("") ??
    name
  );
}

/** Tasks that have no name but their id are alike if they differ only in numbers or keys. */
function kindOf({ id, task }: Task): string {
  return task === id ? shortName(id).replace(/\[.*/s, "").replace(/\d+/g, "#") : shortName(task);
}

/** Reads a `cache` attribute such as "hit" or "12 hits, 1 miss: input 'prices' changed". */
function cached({ attributes }: Task): Summary["cached"] {
  const counts = attributes.cache?.split(":")[0];
  if (counts === undefined) return "none";
  const has = (word: string) => new RegExp(`(?<!\\b0 )\\b${word}`).test(counts);
  if (!has("hit")) return "none";
  return has("miss") ? "some" : "all";
}
