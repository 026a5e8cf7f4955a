import { defineConfig } from "vite";

export default defineConfig({
  build: {
    outDir: "../dist/app",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the content security policy admits no data: URLs
    chunkSizeWarningLimit: 1000, // they are served from the same machine
  },
});
