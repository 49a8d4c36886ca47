import { descendants, type Graph, type Node } from "./graph";

/** Returns the nodes, at any depth, whose id or task holds some text. An exact id comes first. */
export function search(graph: Graph, text: string): Node[] {
  const wanted = text.trim().toLowerCase();
  if (wanted === "") return [];
  const rank = ({ id, task }: Node) => {
    const name = id.toLowerCase();
    return [name === wanted, name.includes(wanted), task.toLowerCase().includes(wanted)].indexOf(
      true,
    );
  };
  const ranked: Node[][] = [[], [], []];
  for (const node of descendants(graph).slice(1)) {
    const place = rank(node);
    if (place >= 0) ranked[place].push(node);
  }
  return ranked.flat();
}

/** Returns the graphs to open in turn, from the root, until a node is drawn as itself. */
export function trailTo(target: Node, root: Graph, drawn: (graph: Graph) => Graph): Graph[] {
  const holder = drawn(root).nodes.find((node) => descendants(node).includes(target));
  return holder === undefined || holder === target || holder.kind === "task"
    ? [root]
    : [root, ...trailTo(target, holder, drawn)];
}
