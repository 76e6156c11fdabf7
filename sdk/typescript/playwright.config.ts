import { defineConfig } from "@playwright/test";

export default defineConfig({
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  // Only a test that fails waits this long.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  projects: [
    { name: "client", testDir: "tests", testIgnore: "**/tests/simulation/*" },
    // These need the package that `scripts/package npm` makes, and so Emscripten.
    { name: "simulation", testDir: "tests/simulation" },
  ],
});
