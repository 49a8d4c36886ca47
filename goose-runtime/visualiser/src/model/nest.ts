import type { Edge, Graph, Node, Port } from "./graph";

/**
 * Wraps each group of a graph's members in a graph of its own, whose endpoints are the values that
 * cross its boundary. A group of one is left as it is. Every member must be in one group.
 */
export function nest(
  graph: Graph,
  groups: number[][],
  kind: Graph["kind"],
  name: (members: Node[], group: number) => string,
): Graph {
  const groupOf = new Int32Array(graph.nodes.length);
  const placeOf = new Int32Array(graph.nodes.length);
  const wrappers = groups.map((group, position) => {
    group.forEach((member, place) => {
      groupOf[member] = position;
      placeOf[member] = place;
    });
    const members = group.map((member) => graph.nodes[member]);
    return members.length > 1 ? new Wrapper(kind, name(members, position), members) : undefined;
  });
  const inner = ({ node, endpoint }: Port): Port => ({ node: placeOf[node], endpoint });

  function source(port: Port): Port {
    const node = groupOf[port.node];
    return { node, endpoint: wrappers[node]?.output(inner(port)) ?? port.endpoint };
  }

  /** Returns nothing if the group already takes the value. */
  function target(port: Port, value: string): Port[] {
    const node = groupOf[port.node];
    const wrapper = wrappers[node];
    const endpoint = wrapper ? wrapper.input(inner(port), value) : port.endpoint;
    return endpoint === undefined ? [] : [{ node, endpoint }];
  }

  const edges: Edge[] = [];
  for (const { from, to, bytes } of graph.edges) {
    const wrapper = wrappers[groupOf[from.node]];
    if (wrapper && groupOf[from.node] === groupOf[to.node]) {
      wrapper.graph.edges.push({ from: inner(from), to: inner(to), bytes });
    } else {
      for (const port of target(to, keyOf(from)))
        edges.push({ from: source(from), to: port, bytes });
    }
  }
  return {
    ...graph,
    nodes: groups.map((group, position) => wrappers[position]?.graph ?? graph.nodes[group[0]]),
    edges,
    inputTargets: graph.inputTargets.map((ports, input) =>
      ports.flatMap((port) => target(port, `input ${input}`)),
    ),
    outputSources: graph.outputSources.map(source),
  };
}

export function keyOf({ node, endpoint }: Port): string {
  return `${node}:${endpoint}`;
}

/** A graph that gains an endpoint for each value that is found to enter or leave it. */
class Wrapper {
  readonly graph: Graph;
  private readonly inputs = new Map<string, number>();
  private readonly outputs = new Map<string, number>();

  constructor(kind: Graph["kind"], id: string, nodes: Node[]) {
    const blank = { inputs: [], outputs: [], axes: [], needs: {}, cost: {}, attributes: {} };
    const unwired = { edges: [], inputTargets: [], outputSources: [] };
    this.graph = { ...blank, ...unwired, kind, id, task: id, nodes };
  }

  /** Feeds a member with a value, and returns the input that it enters by if that is new. */
  input(target: Port, value: string): number | undefined {
    const { nodes, inputs, inputTargets } = this.graph;
    const known = this.inputs.get(value);
    if (known !== undefined) {
      inputTargets[known].push(target);
      return undefined;
    }
    this.inputs.set(value, inputs.length);
    inputTargets.push([target]);
    return inputs.push(nodes[target.node].inputs[target.endpoint]) - 1;
  }

  output(source: Port): number {
    const { nodes, outputs, outputSources } = this.graph;
    let output = this.outputs.get(keyOf(source));
    if (output === undefined) {
      output = outputs.push(nodes[source.node].outputs[source.endpoint]) - 1;
      outputSources.push(source);
      this.outputs.set(keyOf(source), output);
    }
    return output;
  }
}
