import type { Producer } from '../runtime/code/compile-cache.ts';
import { type GuestValue, t } from '../runtime/core/codecs.ts';
import { loadChunk } from '../runtime/platform/native.ts';
import { decodeMappings } from '../runtime/syntax/mappings.ts';
import type { Stripped } from '../runtime/syntax/typescript.ts';
import type { Lowered } from '../runtime/syntax/using.ts';
import { affordPass } from './afford.ts';
import { type Env, op } from './env.ts';

/** What the host may need for each character within a token, where nothing can look at the limits. */
const TREE_BYTES_PER_CHARACTER = 32;
const LEXER_BYTES_PER_CHARACTER = 6;
const MAPPING_BYTES_PER_CHARACTER = 12;
const LEXER_NS_PER_CHARACTER = 10;

export const limitsOf =
  ({ budget }: Env) =>
  (bytes: number) => {
    budget.checkTime();
    budget.require(bytes);
  };

function throughCache<T>(
  { compileCache, engine }: Env,
  producer: Producer,
  source: GuestValue,
  produce: (text: string) => T,
  settings?: string,
): T {
  const entry = compileCache?.entryFor(producer, engine.compiler.viewText(source), settings);
  const kept = entry?.read();
  if (kept !== undefined) return JSON.parse(new TextDecoder().decode(kept));
  const result = produce(t.string.parse(engine.read(source)));
  entry?.write(new TextEncoder().encode(JSON.stringify(result)));
  return result;
}

/** Reading source text, which the host does many times faster than the guest could. */
export const syntax = {
  commonJsExports: op.pure(
    [t.guest],
    t.record({ names: t.array(t.string), reexports: t.array(t.string) }),
    (env, source) =>
      throughCache(env, 'commonjs', source, (text) => {
        env.budget.require(text.length * LEXER_BYTES_PER_CHARACTER);
        affordPass(env.budget, text.length, LEXER_NS_PER_CHARACTER);
        return loadChunk('commonjs').commonJsExports(text);
      }),
  ),
  stripTypes: op.pure(
    [t.guest, t.oneOf('strip', 'transform', 'map', 'map-if-moved')],
    t.data<Stripped>(),
    (env, source, mode) => {
      const strip = (text: string) => {
        env.budget.require(text.length * TREE_BYTES_PER_CHARACTER);
        return loadChunk('typescript').stripTypes(text, limitsOf(env), mode);
      };
      return throughCache(env, 'typescript', source, strip, mode);
    },
  ),
  lowerUsing: op.pure(
    [t.string, t.record({ kind: t.string, serial: t.uint32 })],
    t.data<Lowered>(),
    (env, text, options) => {
      env.budget.require(text.length * TREE_BYTES_PER_CHARACTER);
      return loadChunk('typescript').lowerUsing(text, options, limitsOf(env));
    },
  ),
  /** The bytes of an Int32Array. */
  decodeMappings: op.pure([t.string], t.bytes, ({ budget }, text) => {
    budget.require(text.length * MAPPING_BYTES_PER_CHARACTER);
    const rows = decodeMappings(text, () => budget.checkTime());
    return new Uint8Array(rows.buffer, 0, rows.byteLength);
  }),
};
