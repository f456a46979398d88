import { defineConfig } from "@playwright/test";

export default defineConfig({
  outputDir: "../../test-results",
  // The engine wants all the cores for itself.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: process.env.CHROME },
  },
});
