import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  reporter: "list",
  // Only a test that fails waits this long.
  timeout: 120_000,
  expect: { timeout: 30_000 },
});
