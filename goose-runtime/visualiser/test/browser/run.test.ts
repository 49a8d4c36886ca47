import { beforeAll, expect, test } from "vitest";
import { sampleRun, view } from "../goose";
import { cards, open, texts } from "./session";

let run: string;
beforeAll(() => {
  run = view(sampleRun());
});

test("shows each thread's attempts beside their predictions", async () => {
  const page = await open(run);
  await texts(page.locator(".lane")).toHaveLength(4);
  await texts(page.getByRole("row", { name: "fetch" }).getByRole("cell").nth(1)).toEqual(["16"]);
  await texts(page.getByRole("row", { name: "fetch" })).toEqual([
    expect.stringMatching(/ms\d+\.\d\d×$/),
  ]);
  await texts(page.getByLabel("Tolerated failures").getByRole("cell")).toEqual([
    "project[7]",
    "java.io.IOException: no stars to align",
  ]);
  await page.getByRole("group", { name: "Timeline" }).press("ArrowRight");
  await texts(page.getByRole("status")).toEqual([
    expect.stringMatching(/took .*, predicted .*began at/),
  ]);
});

test("dragging across the timeline zooms", async () => {
  const page = await open(run);
  const whole = page.getByRole("button", { name: "Whole run" });
  const track = page.locator(".track").first();
  expect(await whole.isDisabled()).toBe(true);
  await track.dragTo(track, { sourcePosition: { x: 300, y: 9 }, targetPosition: { x: 500, y: 9 } });
  await texts(page.locator(".time-axis small")).not.toContain("0 s");
  await whole.click();
  await texts(page.locator(".time-axis small")).toContain("0 s");
});

test("shows the graph, the storage curves and each file's retention", async () => {
  const page = await open(run);
  await page.keyboard.press("]");
  await texts(cards(page, ".mapped")).toEqual(["fetch", "project", "correct"]);
  await page.getByRole("button", { name: "Storage" }).click();
  await texts(page.getByRole("heading", { level: 2 })).toEqual([
    "Bytes stored",
    "Files stored",
    "File retention",
  ]);
  await page.getByRole("button", { name: "more…" }).click();
  await texts(page.getByRole("row", { name: "delivered" })).toEqual([
    expect.stringMatching(/stitch.*90\.0 kB[\d.]+%/),
  ]);
});
