import { beforeAll, expect, test } from "vitest";
import { save, view } from "../goose";
import { mosaic, NESTED, sketch } from "../graphs";
import { cards, crumbs, open, texts } from "./session";

const BACKTEST = "../../goose-processor/src/test/resources/golden/golden.Backtest.json";

let nested: string;
beforeAll(() => {
  nested = view(save("nested.json", NESTED));
});

test("shows costs, endpoints in order, attributes, cache hits and the critical path", async () => {
  const page = await open(nested);
  await texts(cards(page, ".critical")).toEqual(["load", "clean", "report"]);
  await texts(page.locator(".wire-label")).toEqual(["4.00 MB"]);
  await texts(page.locator(".strip span")).toEqual(["table", "exchange"]);
  await texts(cards(page, ":has(.good)")).toEqual(["load"]);
  await page.getByRole("button", { name: "rates, 1.00 s" }).click();
  await texts(page.locator(".inspector dd")).toEqual(["1.00 s", "miss: input 'hits' changed"]);
  await texts(page.getByLabel("Needed by").locator("span")).toEqual(["report"]);
  await page.getByRole("button", { name: "Critical path" }).click();
  await texts(cards(page, ".critical")).toEqual([]);
});

test("enters a subgraph, and leaves by its breadcrumbs", async () => {
  const page = await open(nested);
  await page.getByRole("button", { name: "clean, 2 tasks" }).click();
  await texts(crumbs(page)).toEqual(["sales", "clean"]);
  await texts(cards(page)).toEqual(["trim", "audit"]);
  await texts(page.locator(".terminal")).toEqual(["rows", "tidy"]);
  await crumbs(page).first().click();
  await texts(cards(page)).toEqual(["load", "rates", "clean", "report"]);
});

test("marks conditions, carried states, loops, gathered axes and tasks that wait", async () => {
  const page = await open(view(BACKTEST));
  await texts(page.locator(".wire.condition title")).toEqual(["when", "when", "unless", "unless"]);
  await texts(page.locator(".wire-label")).toEqual(
    expect.arrayContaining(["when", "unless", "first", "along months", "optional"]),
  );
  await texts(page.locator(".recurrence")).toEqual([
    "↻ previous tuned along months",
    "↻ until settled, limit 200",
    "↻ previous equity along months",
  ]);
  await texts(cards(page, ":has(.badge:text-is('waits'))")).toEqual(["quote"]);
});

test("works by keyboard alone", async () => {
  const page = await open(nested);
  for (const [key, focused] of [
    ["ArrowDown", "load"],
    ["ArrowDown", "clean"],
    ["ArrowRight", "rates"],
    ["ArrowLeft", "clean"],
  ]) {
    await page.keyboard.press(key);
    await texts(cards(page, ":focus")).toEqual([focused]);
  }
  await page.keyboard.press("Enter");
  await texts(cards(page)).toEqual(["trim", "audit"]);
  await page.keyboard.press("Escape");
  await texts(cards(page, ":focus")).toEqual(["clean"]);
});

test("follows the system's theme until it is switched", async () => {
  const page = await open(nested, "dark");
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await ground()).toBe("rgb(15, 18, 24)");
  await page.keyboard.press("t");
  await expect.poll(ground).toBe("rgb(246, 247, 249)");
});

test("stacks 10,000 tasks, and finds one among them", async () => {
  const page = await open(view(save("wide.json", mosaic(2499))));
  await texts(cards(page, ".stack")).toEqual(["fetch", "project", "overlap", "correct"]);
  await page.keyboard.press("/");
  await page.keyboard.type("project[1234]");
  await page.keyboard.press("Enter");
  await texts(crumbs(page)).toEqual(["mosaic", "project", "1,201–1,250: project"]);
  await texts(cards(page, ":focus")).toEqual(["project[1234]"]);
});

test("names stay text", async () => {
  const names = [
    "</script><h6>a</h6>",
    "<!--<script>",
    '"@DOCUMENT@" $& \u2028',
    "__proto__",
    "鵝 🪿",
  ];
  const graph = sketch(
    "<h6>g</h6>",
    names.map((name, i) => [name, 1, ...names.slice(0, i)]),
  );
  const page = await open(view(save("names.json", graph)));
  await texts(cards(page)).toEqual(names);
  expect(await page.locator("h6").count()).toBe(0);
});

test("an empty graph is drawn empty", async () => {
  const page = await open(view(save("empty.json", sketch("nothing", []))));
  await page.keyboard.press("ArrowDown");
  await texts(page.locator(".inspector dd")).toEqual(["0", "unknown"]);
});
