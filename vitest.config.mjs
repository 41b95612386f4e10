import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['**/fixtures/**', 'test/scripts/**'],
    testTimeout: 60_000,
    maxConcurrency: 3,
  },
});
