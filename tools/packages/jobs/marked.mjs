import { readFileSync } from 'node:fs';
import { marked } from 'marked';

console.log(marked.parse(readFileSync(new URL('../node_modules/express/Readme.md', import.meta.url), 'utf8')));
