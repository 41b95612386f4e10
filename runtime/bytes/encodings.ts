/** The part of the work on text that every platform does in the same way. */

export const ENCODINGS = ['utf8', 'latin1', 'hex', 'base64', 'base64url', 'utf16le', 'ascii'] as const;
export type Encoding = (typeof ENCODINGS)[number];

/** The standard name for a label of the Encoding standard, or undefined if the host cannot decode it. */
export function textEncodingNamed(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

/** Decodes one of the Encoding standard's encodings piece by piece. A byte order mark stays in the text. */
export function textDecoder(encoding: string, fatal: boolean): (bytes: Uint8Array, isLast: boolean) => string {
  const decoder = new TextDecoder(encoding, { fatal, ignoreBOM: true });
  // Outside a stream, some versions of Node read windows-1252 as Latin-1.
  return (bytes, isLast) => decoder.decode(bytes, { stream: true }) + (isLast ? decoder.decode() : '');
}
