/** Enough of DER to look inside a key before the host does. */

export const Tag = { integer: 2, bitString: 3, octetString: 4, objectId: 6, constructed: 0x20, sequence: 0x30 };
const MAX_DEPTH = 12;

export interface Element {
  tag: number;
  body: Uint8Array;
}

/** The elements that `bytes` consists of, or undefined if it is not DER. */
export function split(bytes: Uint8Array): Element[] | undefined {
  const elements: Element[] = [];
  for (let position = 0; position < bytes.length; ) {
    const tag = bytes[position++] as number;
    let length = bytes[position++];
    if ((tag & 0x1f) === 0x1f || length === undefined || length === 0x80 || length > 0x84) return undefined;
    if (length > 0x80) {
      const digits = bytes.subarray(position, position + length - 0x80);
      position += length - 0x80;
      length = toNumber(digits);
    }
    if (position + length > bytes.length) return undefined;
    elements.push({ tag, body: bytes.subarray(position, position + length) });
    position += length;
  }
  return elements;
}

export const toNumber = (digits: Uint8Array): number => digits.reduce((sum, digit) => sum * 256 + digit, 0);

/** The primitive elements in order, or undefined if it is not DER throughout. */
export function leavesOf(bytes: Uint8Array, depth = 0): Element[] | undefined {
  const nested = (depth < MAX_DEPTH ? split(bytes) : undefined)?.map((element) =>
    element.tag & Tag.constructed ? leavesOf(element.body, depth + 1) : [element],
  );
  return nested?.includes(undefined) ? undefined : (nested?.flat() as Element[] | undefined);
}
