import { expect, test } from "vitest";
import { draw } from "../../src/graph/diagram";
import { criticalPath } from "../../src/model/critical";
import type { Step } from "../../src/model/document";
import type { Graph } from "../../src/model/graph";
import { readGraph } from "../../src/model/graphJson";
import { graphAfter } from "../../src/model/plan";
import { chain, NESTED, sketch } from "../graphs";

const DIAMOND = readGraph(
  sketch("g", [
    ["a", 1],
    ["b", 2, "a"],
    ["c", 5, "a"],
    ["d", 1, "b", "c"],
  ]),
);

const after = (...jobs: Step["jobs"]) => graphAfter({ pass: "p", prediction: {}, jobs }, DIAMOND);
const job = (tasks: string, region?: number) => ({ tasks: tasks.split(" "), region });

function path(graph: Graph) {
  const critical = criticalPath(graph);
  return critical && `${critical.tasks.map(({ id }) => id).join(" ")}: ${critical.seconds}`;
}

test("the critical path takes the slower branch", () => {
  expect(path(DIAMOND)).toBe("a c d: 7");
});

test("a job's tasks are all on the path, but a region's are judged singly", () => {
  expect(path(after(job("a"), job("b c"), job("d")))).toBe("a b c d: 9");
  expect(path(after(job("a"), job("b", 1), job("c", 1), job("d")))).toBe("a c d: 7");
  expect(path(readGraph(NESTED))).toBe("load trim report: 10");
});

test("with no times there is no critical path", () => {
  expect(
    path(
      readGraph(
        sketch("g", [
          ["a", undefined],
          ["b", undefined, "a"],
        ]),
      ),
    ),
  ).toBeUndefined();
});

test("a long chain does not overflow the stack", () => {
  expect(criticalPath(readGraph(chain(30_000)))?.seconds).toBe(30_000);
});

test("a value that two tasks of a job read moves once", () => {
  const { arrows } = draw(after(job("a"), job("b c d")));
  expect(arrows.map(({ bytes }) => bytes)).toEqual([1e6]);
});

test("arrows reach a task's inputs in their order", () => {
  const ends = draw(DIAMOND).arrows.filter(({ to }) => to.node === 3);
  expect(ends.map(({ from }) => DIAMOND.nodes[from.node].id)).toEqual(["b", "c"]);
  expect(ends[0].route.at(-1)?.x).toBeLessThan(ends[1].route.at(-1)?.x ?? 0);
});

test("a plan that is not of its graph is refused", () => {
  expect(() => after(job("a b c"))).toThrow("after 'p', no job lists 'd'");
  expect(() => after(job("a b c d"), job("a"))).toThrow("a job lists 'a'");
  expect(() => criticalPath(after(job("a d"), job("b c")))).toThrow("cycle");
});
