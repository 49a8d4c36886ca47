import { expect, test } from "vitest";
import { collapse } from "../../src/model/collapse";
import { flatten } from "../../src/model/flatten";
import { depths, linksOf, type Graph } from "../../src/model/graph";
import { readGraph, type NodeJson } from "../../src/model/graphJson";
import { chain, mosaic, range, sketch, tangle } from "../graphs";

const names = (graph: Graph) => graph.nodes.map(({ id }) => id);

test("stacks each fan-out, and leaves the other tasks", () => {
  expect(names(collapse(readGraph(mosaic(50)), true)).join(" ")).toBe(
    "catalogue fetch project overlap background correct stitch preview",
  );
});

test("stacks a graph that fits only when asked to", () => {
  const graph = readGraph(mosaic(6));
  expect(collapse(graph, true).nodes).toHaveLength(8);
  expect(collapse(graph, false).nodes).toHaveLength(28);
});

test("stacks tasks whose ids differ only in their numbers", () => {
  const nodes = range(40).map((i) => ({ id: `${i % 2 ? "load" : "save"}_${i}` }));
  expect(names(collapse(readGraph({ id: "g", nodes }), true))).toEqual(["save_#", "load_#"]);
});

test.each<readonly [string, NodeJson]>([
  ["a mosaic", mosaic(2500)],
  ["a chain", chain(10_000)],
  [
    "unconnected tasks",
    sketch(
      "g",
      range(10_000).map((i) => [`t[${i}]`, 1]),
    ),
  ],
  ...range(8).map((i) => [`tangle ${i}`, tangle(17 << i, i + 1)] as const),
])("every level of %s is small and acyclic, and no task or edge is lost", (_, json) => {
  function openFully(graph: Graph): Graph {
    const drawn = collapse(graph, true);
    expect(drawn.nodes.length).toBeLessThanOrEqual(120);
    expect(Math.max(...depths(drawn.nodes.length, linksOf(drawn)))).toBeLessThan(40);
    return {
      ...drawn,
      nodes: drawn.nodes.map((node) => (node.kind === "task" ? node : openFully(node))),
    };
  }
  function contents(graph: Graph) {
    const { units, links } = flatten(graph, ["region", "stack"]);
    const edges = links.map(([from, to]) => `${units[from].id}>${units[to].id}`);
    return [...units.map(({ id }) => id), ...edges].sort().join();
  }
  const graph = readGraph(json);
  expect(contents(openFully(graph))).toBe(contents(graph));
});
