import { textDecoder, textEncodingNamed } from '../runtime/bytes/encodings.ts';
import { t } from '../runtime/core/codecs.ts';
import { Holding } from '../runtime/core/holding.ts';
import { hostText } from '../runtime/platform/native.ts';
import { type Env, op } from './env.ts';

/** A generous guess at what the host's converter holds. */
const DECODER_BYTES = 4096;
const MAX_LABEL_LENGTH = 256;
const SLICE_BYTES = 1 << 20;

type Decode = ReturnType<typeof textDecoder>;

function decodeInSlices(env: Env, decode: Decode, bytes: Uint8Array, isLast: boolean): string {
  env.budget.require(bytes.length);
  let text = '';
  let start = 0;
  for (; start + SLICE_BYTES < bytes.length; start += SLICE_BYTES) {
    text += decode(bytes.subarray(start, start + SLICE_BYTES), false);
    env.budget.checkTime();
  }
  return text + decode(bytes.subarray(start), isLast);
}

class DecoderStream extends Holding {
  readonly decode: Decode;

  constructor(env: Env, encoding: string, fatal: boolean) {
    const decode = textDecoder(encoding, fatal);
    super(env.budget, DECODER_BYTES);
    this.decode = decode;
  }
}

/** What TextEncoder and TextDecoder need beyond the `buffer` binding, which serves them for UTF-8. */
export const encoding = {
  nameOf: op.pure([t.string], t.optional(t.string), (_, label) =>
    label.length > MAX_LABEL_LENGTH ? undefined : textEncodingNamed(label),
  ),
  decode: op.pure([t.string, t.boolean, t.bytes], t.string, (env, name, fatal, bytes) =>
    decodeInSlices(env, textDecoder(name, fatal), bytes, true),
  ),
  openStream: op.pure([t.string, t.boolean], t.uint32, (env, name, fatal) =>
    env.resources.add(new DecoderStream(env, name, fatal)),
  ),
  decodeStream: op.pure([t.uint32, t.bytes, t.boolean], t.string, (env, id, bytes, isLast) =>
    decodeInSlices(env, env.resources.get(id, DecoderStream).decode, bytes, isLast),
  ),
  encodeInto: op
    .pure([t.string, t.bytes], t.record({ read: t.uint32, written: t.uint32 }), (_, text, target) => {
      // Node 26's own `encodeInto` can stop short of a character that fits.
      const written = hostText.write(target, text, 'utf8', 0, target.length);
      const isWhole = written === hostText.byteLength(text, 'utf8');
      return { read: isWhole ? text.length : hostText.decode(target, 'utf8', 0, written).length, written };
    })
    .fills(1),
};
