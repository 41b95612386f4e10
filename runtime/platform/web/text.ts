/** Strings to and from the engine's two forms, Latin-1 and UTF-16, keeping NUL, a BOM and lone surrogates. */

/** Arguments take room on the stack, of which a guest may have left little. */
const UNITS_PER_CALL = 1024;
const SHORT_TEXT = 64;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const utf16 = new TextDecoder('utf-16le', { ignoreBOM: true });
const encoder = new TextEncoder();

function fromUnits(units: Uint8Array | Uint16Array): string {
  let text = '';
  for (let start = 0; start < units.length; start += UNITS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(start, start + UNITS_PER_CALL));
  }
  return text;
}

export function readCodeUnits(memory: Uint8Array, start: number, length: number, wide: boolean): string {
  const bytes = memory.subarray(start, start + (wide ? length * 2 : length));
  if (!wide && length <= SHORT_TEXT) return fromUnits(bytes);
  // The decoders are many times faster, and exact unless they had something to replace or to join.
  const text = (wide ? utf16 : utf8).decode(bytes);
  if (text.length === length && !text.includes('\ufffd')) return text;
  return wide ? fromUnits(new Uint16Array(bytes.slice().buffer)) : utf16.decode(new Uint16Array(bytes));
}

export function writeCodeUnits(memory: Uint8Array, start: number, text: string, wide: boolean): void {
  const { length } = text;
  if (wide) {
    const view = new DataView(memory.buffer, memory.byteOffset + start, length * 2);
    for (let index = 0; index < length; index++) view.setUint16(index * 2, text.charCodeAt(index), true);
    return;
  }
  // Only ASCII fits in as many bytes of UTF-8.
  if (length > SHORT_TEXT && encoder.encodeInto(text, memory.subarray(start, start + length)).read === length) return;
  for (let index = 0; index < length; index++) memory[start + index] = text.charCodeAt(index);
}
