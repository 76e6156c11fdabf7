import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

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
  ],
  use: {
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: onPath.find(existsSync), args: ["--disable-gpu"] },
  },
});
