import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

/** The page works without these, as it must on most static hosts. With them, host functions are synchronous. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  base: './',
  resolve: { alias: { minirt: fileURLToPath(new URL('../../dist/browser.js', import.meta.url)) } },
  server: { headers },
  build: { outDir: '../../build/playground', emptyOutDir: true, chunkSizeWarningLimit: 3000 },
});
