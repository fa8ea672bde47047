import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // Its .gitkeep is copied back into the emptied dist, where git tracks it so that Go can embed the folder.
  publicDir: "public",
  build: {
    // A page left open may ask a stopped or upgraded daemon for a part, so only Markdown, which it can lack, is one.
    chunkSizeWarningLimit: 1000,
    // The daemon's content security policy refuses fonts in data: addresses.
    assetsInlineLimit: 0,
    license: { fileName: "licences.txt" },
  },
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.ts"] } },
      {
        test: {
          name: "browser",
          include: ["test/**/*.test.ts"],
          fileParallelism: false,
          isolate: false, // Each file would load Playwright again.
          testTimeout: 120_000,
          hookTimeout: 120_000,
          expect: { poll: { timeout: 60_000 } },
        },
      },
    ],
  },
});
