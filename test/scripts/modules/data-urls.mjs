import { show } from './fixtures/tree.js';

const script = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
await show('plain', () => import(script('export default "é"; export const url = import.meta.url;')));
await show('base64', () => import(`data:text/javascript;base64,${btoa('export const a = 1;')}`));
await show('builtin', () => import(script('export { sep } from "path";')));
await show('nested', () => import(script(`export * from "${script('export const b = 2')}";`)));
await show('json', () => import('data:application/json,[1]', { with: { type: 'json' } }));
await show('relative', () => import(script('import "./a.js"')));
await show('unknown', () => import('data:text/plain,hello'));
