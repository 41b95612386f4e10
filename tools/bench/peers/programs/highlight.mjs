// Highlights 100 KB of JavaScript.
import hljs from 'highlight.js/lib/core';
import javascript from 'highlight.js/lib/languages/javascript';
import source from '../node_modules/acorn/dist/acorn.mjs' with { type: 'text' };

hljs.registerLanguage('javascript', javascript);
const code = source.slice(0, 100_000);

export default () => hljs.highlight(code, { language: 'javascript' }).value;
