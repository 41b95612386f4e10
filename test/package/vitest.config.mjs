import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/package/*.check.js'], testTimeout: 120_000, hookTimeout: 120_000, maxConcurrency: 2 },
});
