// Retakes the pictures in docs/visualiser.md.

import { execFileSync } from "node:child_process";
import { explain, launch, sampleRun, save, view } from "./goose";
import { mosaic } from "./graphs";

const DUMP =
  "../../samples/backtest/target/classes/META-INF/goose/dev.goose.samples.backtest.Momentum.json";

const plans = view(explain(save("mosaic.json", mosaic(18)), "--workers=3", "--overhead=8s"));
const run = view(sampleRun());
const shots = [
  { name: "graph", url: view(DUMP), keys: "/ c l o Enter", height: 820 },
  { name: "plans", url: plans, keys: "", height: 820 },
  { name: "run", url: run, keys: "", height: 820 },
  { name: "storage", url: run, keys: "t [", height: 660 },
];

const browser = await launch();
for (const { name, url, keys, height } of shots) {
  const page = await browser.newPage({ viewport: { width: 1280, height } });
  await page.goto(url);
  await page.locator("main").waitFor();
  for (const key of keys.split(" ").filter(Boolean)) await page.keyboard.press(key);
  await page.waitForTimeout(1000);
  const output = `../../docs/images/visualiser-${name}.png`;
  execFileSync("pngquant", ["--nofs", "--force", "--output", output, "-"], {
    input: await page.screenshot(),
  });
}
await browser.close();
