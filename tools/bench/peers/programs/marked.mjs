// Renders 100 KB of packages' READMEs.
import { marked } from 'marked';
import noble from '../node_modules/@noble/hashes/README.md' with { type: 'text' };
import acorn from '../node_modules/acorn/README.md' with { type: 'text' };
import ajv from '../node_modules/ajv/README.md' with { type: 'text' };
import decimal from '../node_modules/decimal.js/README.md' with { type: 'text' };
import fflate from '../node_modules/fflate/README.md' with { type: 'text' };
import highlight from '../node_modules/highlight.js/README.md' with { type: 'text' };
import zod from '../node_modules/zod/README.md' with { type: 'text' };

const text = [acorn, ajv, decimal, fflate, highlight, noble, zod].join('\n').slice(0, 100_000);

export default () => marked.parse(text);
