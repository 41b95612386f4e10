import { importInTree, print, requireInTree, show, write } from './fixtures/tree.js';

write({
  'data.json': '\ufeff{\r\n"a": [1, "é"]\r\n}',
  'static.mjs':
    'import data from "./data.json" with { type: "json" }; export { default as again } from "./data.json" with { type: "json" }; export const same = data;',
  'named.mjs': 'import { a } from "./data.json" with { type: "json" };',
  'broken.json': '{',
});
const options = { with: { type: 'json' } };
const { default: data } = await importInTree('./data.json', options);
const { same, again } = await importInTree('./static.mjs');
print(data, data === requireInTree('./data.json'), data === same, data === again);
await show('named', () => importInTree('./named.mjs'));
await importInTree('./broken.json', options).catch((error) => print(error.name, error.message.split(':')[0]));
