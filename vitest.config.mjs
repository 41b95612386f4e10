import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// The tests trust only their own certificates, and Node would read these at each of thousands of starts.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  resolve: { alias: { '#platform/chunks': fileURLToPath(new URL('test/support/chunks.js', import.meta.url)) } },
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['**/fixtures/**', 'test/scripts/**'],
    // Keeps the compile cache out of the user's home folder.
    env: { NODE_COMPILE_CACHE: fileURLToPath(new URL('build', import.meta.url)) },
    testTimeout: 60_000,
    maxWorkers: '100%',
    maxConcurrency: 3,
  },
});
