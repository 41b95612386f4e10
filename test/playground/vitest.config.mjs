import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/playground/*.check.js'], fileParallelism: false, testTimeout: 60_000, hookTimeout: 60_000 },
});
