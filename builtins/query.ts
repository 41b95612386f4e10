/**
 * The form encoding of queries, on bytes. The host's `URLSearchParams` builds its text a character at a time, which
 * takes some forty times its size and cannot be stopped.
 */
import { markedBytes } from '../runtime/bytes/marks.ts';
import type { Budget } from '../runtime/core/budget.ts';
import { hostText } from '../runtime/platform/native.ts';

const [SPACE, PERCENT, PLUS] = [0x20, 0x25, 0x2b];
const DIGITS = '0123456789ABCDEF';
const PLAIN = /^[\w*.-]*$/;
const IS_PLAIN = markedBytes(128, '09', 'AZ', 'az', '__', '**', '-.');
const PAIR_BYTES = 96;
const BYTES_PER_CHECK = 1 << 20;
const PAIRS_PER_CHECK = 1 << 10;

/** -1 for any other byte. */
function hexValue(byte = 0): number {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  const letter = (byte | 0x20) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

function decodePart(budget: Budget, text: string): string {
  if (!text.includes('%') && !text.includes('+')) return text;
  const bytes = hostText.encode(text, 'utf8');
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    const escaped = byte === PERCENT ? (hexValue(bytes[at + 1]) << 4) | hexValue(bytes[at + 2]) : -1;
    if (escaped >= 0) at += 2;
    bytes[length++] = escaped >= 0 ? escaped : byte === PLUS ? SPACE : byte;
    if (length % BYTES_PER_CHECK === 0) budget.checkTime();
  }
  return hostText.decode(bytes, 'utf8', 0, length);
}

/** Names and values by turns. One leading `?` is dropped. */
export function parseQuery(budget: Budget, query: string): string[] {
  const list: string[] = [];
  budget.require(hostText.byteLength(query, 'utf8'));
  for (let start = query.startsWith('?') ? 1 : 0, count = 1; start < query.length; count++) {
    const end = query.indexOf('&', start);
    const pair = query.slice(start, end < 0 ? undefined : end);
    start += pair.length + 1;
    if (count % PAIRS_PER_CHECK === 0) {
      budget.checkTime();
      budget.require((list.length / 2) * PAIR_BYTES);
    }
    if (pair === '') continue;
    const equals = pair.indexOf('=');
    if (equals < 0) list.push(decodePart(budget, pair), '');
    else list.push(decodePart(budget, pair.slice(0, equals)), decodePart(budget, pair.slice(equals + 1)));
  }
  return list;
}

function encodePart(budget: Budget, text: string, heldBytes: number): string {
  if (PLAIN.test(text)) return text;
  const bytes = hostText.encode(text, 'utf8');
  // An escape makes three characters of a byte.
  budget.require(heldBytes + 4 * bytes.length);
  const encoded = hostText.allocate(3 * bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at] as number;
    if (IS_PLAIN[byte] || byte === SPACE) encoded[length++] = byte === SPACE ? PLUS : byte;
    else {
      encoded[length++] = PERCENT;
      encoded[length++] = DIGITS.charCodeAt(byte >> 4);
      encoded[length++] = DIGITS.charCodeAt(byte & 15);
    }
    if (++at % BYTES_PER_CHECK === 0) budget.checkTime();
  }
  return hostText.decode(encoded, 'latin1', 0, length);
}

export function formatQuery(budget: Budget, list: string[]): string {
  let query = '';
  for (const [index, text] of list.entries()) {
    query += (index % 2 === 1 ? '=' : index > 0 ? '&' : '') + encodePart(budget, text, query.length);
    if ((index + 1) % PAIRS_PER_CHECK === 0) budget.checkTime();
  }
  return query;
}
