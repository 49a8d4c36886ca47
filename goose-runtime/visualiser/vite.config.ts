import { viteSingleFile } from "vite-plugin-singlefile";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [viteSingleFile()],
  build: {
    outDir: "target/page",
    license: { fileName: "licences.md" },
    modulePreload: false,
    // React Flow marks itself for servers that render React, which means nothing in one file.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    // The first releases with light-dark(), which must reach the browser as written.
    target: ["chrome123", "firefox120", "safari17.5"],
  },
  test: { testTimeout: 60_000, hookTimeout: 60_000 },
});
