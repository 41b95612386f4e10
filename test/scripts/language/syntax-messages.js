const { Script } = require('node:vm');
const attempt = require('../util/fixtures/attempt');

for (const text of ['', '{a:1}', '[1,]', '{"a":1}\n x', '"open', '<!DOCTYPE html><html></html>', undefined, {}])
  attempt(() => JSON.parse(text));
const sources = [
  'a b',
  'f(',
  'f(a b)',
  'let a;\nlet a',
  'const a',
  '"é😀" 1',
  'import a from "a"',
  'export {}',
  'await a',
  'a = ;',
  '1 = 2',
  '"open',
  '/(/',
];
for (const source of sources) attempt(() => new Script(source));
attempt(() => new RegExp(['[b', 'a]'].join('-')));
