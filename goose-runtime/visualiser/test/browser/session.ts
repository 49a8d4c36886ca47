import type { Browser, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launch } from "../goose";

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());

/** Opens a page, and fails the test if the page throws or asks for anything else. */
export async function open(url: string, colorScheme: "light" | "dark" = "light"): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, colorScheme });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (request.url() !== url) faults.push(`asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await page.locator("header, [role=alert]").waitFor();
  return page;
}

/** Asserts on the texts of some elements, waiting for the page to settle. */
export function texts(elements: Locator) {
  return expect.poll(() => elements.allTextContents(), { timeout: 15_000 });
}

export const cards = (page: Page, which = "") => page.locator(`.card${which} strong`);

export const crumbs = (page: Page) => page.getByLabel("Breadcrumbs").getByRole("button");
