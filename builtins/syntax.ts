import { loadChunk } from '#platform/chunks';
import { t } from '../runtime/core/codecs.ts';
import type { Stripped } from '../runtime/syntax/typescript.ts';
import { op } from './env.ts';

/** Roughly what a syntax tree takes on the host, for each character of ordinary source. */
const TREE_BYTES_PER_CHARACTER = 64;

/** Reading source text, which the host does many times faster than the guest could. */
export const syntax = {
  commonJsExports: op([t.string], t.record({ names: t.array(t.string), reexports: t.array(t.string) }), (_, source) =>
    loadChunk('commonjs').commonJsExports(source),
  ),
  stripTypes: op([t.string], t.data<Stripped>(), ({ budget }, source) => {
    budget.require(source.length * TREE_BYTES_PER_CHARACTER);
    return loadChunk('typescript').stripTypes(source, () => budget.checkTime());
  }),
};
