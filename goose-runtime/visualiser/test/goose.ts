// Drives the packaged command and a browser, as a user would.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join, parse, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Browser } from "playwright-core";

const JAR = resolve("../cli/target/goose.jar");
const FOLDER = resolve("target/pages");
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Starts the browser that `CHROMIUM` names, or else the `chromium` on the `PATH`. */
export function launch(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath =
    process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("Install chromium, or set CHROMIUM to a browser's path.");
  return chromium.launch({ executablePath, args: QUIET });
}

function goose(...args: string[]): string {
  return execFileSync("java", ["-jar", JAR, ...args], { encoding: "utf8", maxBuffer: 1 << 30 });
}

/** Saves JSON, or text as it is, and returns the file's path. */
export function save(name: string, content: object | string): string {
  mkdirSync(FOLDER, { recursive: true });
  const file = join(FOLDER, name);
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  return file;
}

/** Returns the file that `goose optimise --format explanation` gives for another. */
export function explain(file: string, ...flags: string[]): string {
  const explanation = goose("optimise", file, "--format", "explanation", ...flags);
  return save(`${parse(file).name}-plans.json`, explanation);
}

/** Returns the URL of the page that `goose view` writes for a file. */
export function view(file: string): string {
  const page = join(FOLDER, `${parse(file).name}.html`);
  goose("view", file, "--out", page);
  return pathToFileURL(page).href;
}

/** Runs a small pipeline, and returns its report's path. */
export function sampleRun(): string {
  const report = save("mosaic-run.json", "");
  execFileSync("java", ["-cp", JAR, "test/SampleRun.java", report]);
  return report;
}
