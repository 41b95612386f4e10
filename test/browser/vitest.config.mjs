/** Runs the sandbox's contract tests and the browser's own in Chromium, with and without cross-origin isolation, and in Firefox. */
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { endpoints } from './endpoints.js';
import { puppeteer } from './provider.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** These use Node on the host's side. */
const NEED_NODE = [
  'a guest learns nothing of the host',
  'a snapshot can be posted to another thread',
  'a Buffer brings only its own bytes',
];
/** These need a host function to be synchronous in a worker. */
const NEED_ISOLATION = [
  'every start from a snapshot is independent',
  '\\(worker\\) random values come back',
  '\\(worker\\) a host function is synchronous unless',
  '\\(worker\\) modules serve require',
  '\\(worker\\) a host error shows',
  '\\(worker\\) functions keep their identity',
  '\\(worker\\) functions that are no longer used',
  '\\(worker\\) a class instance in globals',
  '\\(worker\\) any other instance is only',
  '\\(worker\\) an instance that is given again',
];
/** Firefox parses none of over 1 MB. */
const NEED_LONG_URLS = ['new URL.* would take the host too long'];

const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const project = (name, browser, isIsolated, skipped) => ({
  root: path('../..'),
  plugins: [endpoints()],
  server: { headers: isIsolated ? ISOLATION_HEADERS : {} },
  optimizeDeps: { include: ['node-inspect-extracted'] },
  resolve: {
    alias: [
      { find: /^.*\/dist\/index\.js$/, replacement: path('../../dist/browser.js') },
      { find: /^node:.*/, replacement: path('node-modules.js') },
    ],
  },
  test: {
    name,
    include: [
      'test/sandbox/{call-options,calls,cells,code,error-places,model-scripts,isolation,limits,live-streams,values,web-values}.test.js',
      'test/browser/*.browser.js',
    ],
    testNamePattern: new RegExp(`^(?!.*(${skipped.join('|')}))`),
    provide: { isIsolated },
    testTimeout: 60_000,
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      provider: puppeteer(),
      instances: [{ browser }],
    },
  },
});

export default defineConfig({
  test: {
    projects: [
      project('isolated', 'chromium', true, NEED_NODE),
      project('plain', 'chromium', false, [...NEED_NODE, ...NEED_ISOLATION]),
      project('other', 'firefox', false, [...NEED_NODE, ...NEED_ISOLATION, ...NEED_LONG_URLS]),
    ],
  },
});
