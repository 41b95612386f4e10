/**
 * A file name is bytes, which need not be UTF-8. Here it is a string, and a name that is not UTF-8 has each byte above
 * 127 as a lone surrogate from U+DC80 up, so that it can be turned back.
 */

const ESCAPE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const SLASH = 0x2f;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

export const decodeText = (bytes: Uint8Array): string => decoder.decode(bytes);
export const toBytes = (data: string | Uint8Array): Uint8Array =>
  typeof data === 'string' ? encoder.encode(data) : data;

export const isText = (name: string): boolean => name.isWellFormed();

export function nameFromBytes(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  if (!text.includes('\ufffd')) return text;
  let start = 0;
  const names = text.split('/').map((name) => {
    const slash = bytes.indexOf(SLASH, start);
    const part = bytes.subarray(start, slash < 0 ? bytes.length : slash);
    start = slash + 1;
    if (encoder.encode(name).join() === part.join()) return name;
    return Array.from(part, (byte) => String.fromCharCode(byte < 0x80 ? byte : ESCAPE + byte)).join('');
  });
  return names.join('/');
}

export function nameToBytes(name: string): Uint8Array {
  if (isText(name)) return encoder.encode(name);
  const parts = name.split(ESCAPED_BYTE);
  return Uint8Array.from(
    parts.flatMap((part, index) => (index % 2 === 1 ? [part.charCodeAt(0) - ESCAPE] : [...encoder.encode(part)])),
  );
}

/** The name as text, with U+FFFD for what is not UTF-8. */
export const showName = (name: string): string => (isText(name) ? name : decodeText(nameToBytes(name)));
