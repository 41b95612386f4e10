import { SourceMap } from 'node:module';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { seeded } from '../support/values.js';

/** Runs in both runtimes. */
const placesIn = (map, positions) =>
  positions.map(([line, column]) => {
    const { generatedLine, generatedColumn, originalSource, originalLine, originalColumn } = map.findEntry(
      line,
      column,
    );
    return [generatedLine, generatedColumn, originalSource, originalLine, originalColumn];
  });

test("SourceMap finds what the host's does, in a map with sections", async () => {
  const { map: text } = transformSync(`export default ${seeded};\n${placesIn}`, {
    sourcemap: true,
    minify: true,
    lineLimit: 60,
  });
  const sections = [0, 12].map((line) => ({ offset: { line, column: 0 }, map: JSON.parse(text) }));
  const payload = { version: 3, sections };
  const { below } = seeded(5);
  const positions = Array.from({ length: 500 }, () => [below(24), below(80)]);
  const code = `(${placesIn})(new (require('module').SourceMap)(payload), positions)`;
  expect((await run(code, { globals: { payload, positions } })).value).toEqual(
    placesIn(new SourceMap(payload), positions),
  );
});

test('segments that are out of order are sorted', async () => {
  const code = `new (require('module').SourceMap)({ sources: ['a'], mappings: 'UAAA,LACA' }).findEntry(0, 6)`;
  expect((await run(code)).value).toMatchObject({ generatedColumn: 5, originalLine: 1 });
});
