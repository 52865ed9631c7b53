import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

const API_SERVER = "http://127.0.0.1:8000";

/** The script sets the chosen theme. Painting before it runs would flash the system's theme. */
const paintAfterScript: Plugin = {
  name: "paint-after-script",
  transformIndexHtml: (html) => html.replace('type="module"', 'type="module" blocking="render"'),
};

export default defineConfig({
  plugins: [react(), paintAfterScript],
  build: {
    outDir: "../server/roundtable/_web",
    emptyOutDir: true,
    // Every browser that can run the app preloads modules by itself.
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // The API viewer is one large file. The app's own budget is held by a benchmark.
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: { app: "index.html", docs: "docs.html" } },
  },
  server: {
    proxy: {
      "/api": API_SERVER,
      "/v1": API_SERVER,
      "/schema": API_SERVER,
      "/.well-known": API_SERVER,
    },
  },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
});
