import { expect, test } from "vitest";
import { readGraph } from "../../src/model/graphJson";
import { bytes, seconds, ticks } from "../../src/model/quantities";
import { search } from "../../src/model/search";
import { shortName, summarise } from "../../src/model/summary";
import { NESTED, sketch } from "../graphs";

test("amounts have three figures, and unknown is not zero", () => {
  expect([0, 0.0009996, 12.34, 900, undefined].map(seconds).join()).toBe(
    "0 s,1.00 ms,12.3 s,15.0 min,–",
  );
  expect([0, 999, 999.6, 4e15, undefined].map(bytes).join()).toBe("0 B,999 B,1.00 kB,4000 TB,–");
});

test("ticks are round, and within their range", () => {
  expect(ticks(3, 47, 5)).toEqual([10, 20, 30, 40]);
  expect(ticks(0, 0, 5)).toEqual([0]);
});

test.each([
  ["dev.goose.Momentum.close", "close"],
  ["dev.goose.Momentum", "Momentum"],
  ["dev.goose.Momentum.close[BRK.B]", "close[BRK.B]"],
  ["plot.R", "plot.R"],
  ["sales.2026.csv", "sales.2026.csv"],
])("%s is shortened to %s", (name, short) => {
  expect(shortName(name)).toBe(short);
});

test.each([
  ["hit", "all"],
  ["10 hits, 0 misses", "all"],
  ["12 hits, 1 miss: input 'prices' changed", "some"],
  ["0 hits, 3 misses", "none"],
  ["miss: input 'hits' changed", "none"],
])("the cache attribute %s means %s", (cache, cached) => {
  const graph = readGraph({ id: "g", nodes: [{ id: "a", attributes: { cache } }] });
  expect(summarise(graph).cached).toBe(cached);
});

test("search looks inside graphs, ignores case, and puts an exact id first", () => {
  expect(search(readGraph(NESTED), " AUD").map(({ id }) => id)).toEqual(["audit"]);
  const graph = readGraph(
    sketch("g", [
      ["t10", 1],
      ["t1", 1],
      ["u", 1],
    ]),
  );
  expect(search(graph, "t1").map(({ id }) => id)).toEqual(["t1", "t10"]);
});
