/** Strings to and from the engine's two forms, Latin-1 and UTF-16, keeping NUL, a BOM and lone surrogates. */

// Every instance has its own memory, so one wrapper is kept for each and dropped with it.
const wrappers = new WeakMap<Uint8Array, Buffer>();

function wrap(memory: Uint8Array): Buffer {
  let buffer = wrappers.get(memory);
  if (buffer === undefined) {
    buffer = Buffer.from(memory.buffer, memory.byteOffset, memory.length);
    wrappers.set(memory, buffer);
  }
  return buffer;
}

export function readCodeUnits(memory: Uint8Array, start: number, length: number, wide: boolean): string {
  return wrap(memory).toString(wide ? 'utf16le' : 'latin1', start, start + (wide ? length * 2 : length));
}

export function writeCodeUnits(memory: Uint8Array, start: number, text: string, wide: boolean): void {
  wrap(memory).write(text, start, wide ? text.length * 2 : text.length, wide ? 'utf16le' : 'latin1');
}
