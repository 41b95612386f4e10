/** Unpacks a large value a little at a time, so that the host's loop goes on turning. */
import { steadyTime } from '#platform/clock';
import { soon } from '#platform/scheduler';
import { readText } from './code-units.ts';
import { HostBuilder } from './host-builder.ts';
import { toBuffer } from './objects.ts';
import { Header, LARGE_BYTES, REPEATED, TOKEN_SIZE, Token } from './packed-format.ts';
import { PackedReader } from './packed-reader.ts';
import type { References } from './references.ts';

export const SLICE_MS = 8;
/** Few, because a guest can choose keys that all have one hash, and then each takes long to put in. */
const BYTES_BETWEEN_CLOCKS = 1024;

/** Takes large text and bytes ready-made, by where they start in the packed value's memory. */
class PreparedBuilder extends HostBuilder {
  readonly texts = new Map<number, string>();
  readonly buffers = new Map<number, ArrayBuffer>();

  override units(memory: Uint8Array, start: number, length: number, wide: boolean): unknown {
    return (length * 2 > LARGE_BYTES && this.texts.get(start)) || readText(memory, start, length, wide);
  }

  override bytes(bytes: Uint8Array, isBuffer: boolean): unknown {
    const buffer = this.buffers.get(bytes.byteOffset);
    if (buffer === undefined) return super.bytes(bytes, isBuffer);
    return isBuffer ? toBuffer(buffer) : buffer;
  }
}

function* prepareLarge(bytes: Uint8Array, builder: PreparedBuilder): Generator<void> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let link = view.getInt32(Header.lastLarge, true); link !== 0; link = view.getInt32(link + 1, true)) {
    const token = (bytes[link + TOKEN_SIZE] as number) & ~REPEATED;
    const unit = token === Token.utf16 ? 2 : 1;
    const start = link + TOKEN_SIZE * 2;
    const end = start + view.getInt32(link + TOKEN_SIZE + 1, true) * unit;
    const copy = token === Token.latin1 || token === Token.utf16 ? undefined : new Uint8Array(end - start);
    let text = '';
    for (let at = start; at < end; at += LARGE_BYTES) {
      const size = Math.min(LARGE_BYTES, end - at);
      if (copy === undefined) text += readText(bytes, at, size / unit, unit === 2);
      else copy.set(bytes.subarray(at, at + size), at - start);
      yield;
    }
    if (copy === undefined) builder.texts.set(start, text);
    else builder.buffers.set(bytes.byteOffset + start, copy.buffer);
  }
}

export const nextTurn = (): Promise<void> => new Promise(soon);

let heldSince: number | undefined;

/** How long ago this was first asked in this turn of the loop. */
export function heldMs(): number {
  if (heldSince === undefined) {
    heldSince = steadyTime();
    soon(() => {
      heldSince = undefined;
    });
  }
  return steadyTime() - heldSince;
}

export async function buildInSlices(packed: Uint8Array, references: References, check: () => void): Promise<unknown> {
  const builder = new PreparedBuilder(references);
  const reader = new PackedReader(packed, builder);
  const large = prepareLarge(packed, builder);
  for (let sliceEnd = steadyTime() + SLICE_MS; !(large.next().done && reader.advance(BYTES_BETWEEN_CLOCKS)); ) {
    if (steadyTime() < sliceEnd) continue;
    await nextTurn();
    check();
    sliceEnd = steadyTime() + SLICE_MS;
  }
  return reader.result;
}
