/** The host's half of a guest's `WebAssembly`, which is loaded on first use. */
export { CONVENTIONS } from './conventions.ts';
export { Links } from './links.ts';
export { compile } from './modules.ts';
