import type { Graph, Link, Node, Port } from "./graph";

/** Which units take a node's input, and which makes its output. */
interface Boundary {
  readers(input: number): number[];
  writer(output: number): number;
}

/** Dissolves the nested graphs of some kinds, and returns what is left and what waits for what. */
export function flatten(root: Graph, kinds: Graph["kind"][]): { units: Node[]; links: Link[] } {
  const units: Node[] = [];
  const links: Link[] = [];

  function visit(node: Node): Boundary {
    if (node.kind === "task" || !kinds.includes(node.kind)) {
      const unit = units.push(node) - 1;
      return { readers: () => [unit], writer: () => unit };
    }
    const members = node.nodes.map(visit);
    const readers = (port: Port) => members[port.node].readers(port.endpoint);
    const writer = (port: Port) => members[port.node].writer(port.endpoint);
    for (const { from, to } of node.edges) {
      for (const reader of readers(to)) links.push([writer(from), reader]);
    }
    return {
      readers: (input) => node.inputTargets.at(input)?.flatMap(readers) ?? [],
      writer: (output) => writer(node.outputSources[output]),
    };
  }

  visit(root);
  return { units, links };
}

/** Returns a look-up of the tasks next to a task, whatever graphs lie between them. */
export function neighboursIn(root: Graph): (task: Node) => { before: Node[]; after: Node[] } {
  const { units, links } = flatten(root, ["region", "fused"]);
  return (task) => {
    const across = (near: 0 | 1, far: 0 | 1) => [
      ...new Set(
        links.filter((link) => units[link[near]] === task).map((link) => units[link[far]]),
      ),
    ];
    return { before: across(1, 0), after: across(0, 1) };
  };
}
