import type { Attributes, Cost, Endpoint, Graph, Needs, Node } from "./graph";

type EndpointJson = string | { name: string; attributes?: Attributes };

/** A node in the graph format. `goose view` has checked every graph that reaches the page. */
export interface NodeJson {
  version?: number;
  id: string;
  task?: string;
  inputs?: EndpointJson[];
  outputs?: EndpointJson[];
  axes?: string[];
  needs?: Needs;
  cost?: Cost;
  attributes?: Attributes;
  kind?: "region" | "fused";
  nodes?: NodeJson[];
  edges?: { from: string; to: string; output?: number; input?: number; cost?: Cost }[];
  inputTargets?: { node: string; input?: number }[][];
  outputSources?: { node: string; output?: number }[];
}

export function readGraph(json: NodeJson): Graph {
  const { kind = "region", nodes = [], edges = [], inputTargets = [], outputSources = [] } = json;
  const positions = new Map(nodes.map(({ id }, position) => [id, position]));
  const port = (id: string, endpoint = 0) => {
    const node = positions.get(id);
    if (node === undefined) throw new Error(`graph '${json.id}' has no node '${id}'`);
    return { node, endpoint };
  };
  return {
    ...element(json),
    kind,
    nodes: nodes.map((node): Node =>
      node.nodes ? readGraph(node) : { ...element(node), kind: "task" },
    ),
    edges: edges.map(({ from, output, to, input, cost }) => ({
      from: port(from, output),
      to: port(to, input),
      bytes: cost?.bytesMoved,
    })),
    inputTargets: inputTargets.map((targets) =>
      targets.map(({ node, input }) => port(node, input)),
    ),
    outputSources: outputSources.map(({ node, output }) => port(node, output)),
  };
}

function element(json: NodeJson) {
  const { id, task = id, inputs = [], outputs = [], axes = [] } = json;
  const { needs = {}, cost = {}, attributes = {} } = json;
  return {
    id,
    task,
    axes,
    needs,
    cost,
    attributes,
    inputs: inputs.map(endpoint),
    outputs: outputs.map(endpoint),
  };
}

function endpoint(json: EndpointJson): Endpoint {
  return typeof json === "string" ? { name: json, attributes: {} } : { attributes: {}, ...json };
}
