// Parses its own source.
import { parse } from 'acorn';
import source from '../node_modules/acorn/dist/acorn.mjs' with { type: 'text' };

export default () => parse(source, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
