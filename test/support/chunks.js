// Stands in for `#platform/chunks`, which looks beside itself, where tests that import the source have no bundles.
import { createRequire } from 'node:module';

export const loadChunk = (name) => createRequire(import.meta.url)(`../../dist/chunk-${name}.cjs`);
