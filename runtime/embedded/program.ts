/** All that runs guests. It ships as text, so that one copy serves both the workers and the embedder's thread. */
export { openInline, openRemains } from '../sandbox/inline.ts';
export { serveParent } from '../sandbox/threads/serve.ts';
