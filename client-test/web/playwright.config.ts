import { defineConfig } from "@playwright/test";

import { programOnPath } from "./tests/browser/programs";

export default defineConfig({
  tsconfig: "tsconfig.json",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  // Only a test that fails waits this long.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  projects: [
    { name: "unit", testDir: "tests/unit" },
    { name: "browser", testDir: "tests/browser" },
    { name: "bench", testDir: "tests/bench", timeout: 1_200_000 },
  ],
  use: {
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: programOnPath("chromium"), args: ["--disable-gpu"] },
  },
});
