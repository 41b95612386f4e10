/** Reads a checkout of tc39/test262, whose INTERPRETING.md says how a test is run. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Test {
  /** From the suite's `test` folder. */
  path: string;
  features: string[];
  /** The files of the harness that run first. */
  includes: string[];
  /** The text as it is, or in strict mode, or both. The test passes if each does. */
  sources: string[];
  isModule: boolean;
  isAsync: boolean;
  /** The name of the error that it must throw. */
  throws: string | undefined;
}

export const listTests = (suite: string): string[] =>
  readdirSync(join(suite, 'test'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.js') && !path.includes('_FIXTURE'))
    .sort();

export const readHarness = (suite: string, name: string): string => readFileSync(join(suite, 'harness', name), 'utf8');

export function readTest(suite: string, path: string): Test {
  const source = readFileSync(join(suite, 'test', path), 'utf8');
  const header = /\/\*---.*?---\*\//s.exec(source)?.[0] ?? '';
  const list = (key: string): string[] =>
    new RegExp(`^ *${key}:\\s*(\\[[^\\]]*|(?:- .*\\s*)*)`, 'm').exec(header)?.[1]?.match(/\w[\w./-]*/g) ?? [];
  const flags = new Set(list('flags'));
  // These try every code point, which takes most of the suite's time and is the same in both modes.
  const isTable = path.includes('property-escapes/generated');
  const isSloppyOnly = isTable || flags.has('noStrict') || flags.has('raw') || flags.has('module');
  const harness = ['assert.js', 'sta.js', ...(flags.has('async') ? ['doneprintHandle.js'] : []), ...list('includes')];
  return {
    path,
    features: list('features'),
    includes: flags.has('raw') ? [] : [...new Set(harness)],
    sources: [...(flags.has('onlyStrict') ? [] : [source]), ...(isSloppyOnly ? [] : [`'use strict';${source}`])],
    isModule: flags.has('module'),
    isAsync: flags.has('async'),
    throws: /^ *negative:.*?^ +type: (\w+)/ms.exec(header)?.[1],
  };
}
