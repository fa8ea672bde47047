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
    // These only end a test that is stuck. On a busy machine everything takes ten times as long.
    testTimeout: 900_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000, interval: 100 } },
    isolate: false, // Each file would load Playwright, and start a browser, again.
    fileParallelism: false,
    include: ["{src,test}/**/*.test.ts"],
  },
});
