/** URLs and headers cross as text, which a guest may have written. */
import { notCloneable } from '../../values/refusals.ts';

/** As a parser writes it out. A long name of a host would take the square of its length to parse. */
const TIDY_URL =
  /^(?:(?:https?|wss?|ftp):\/\/[^/\\]{1,8192}\/|file:\/\/[^/\\]{0,8192}\/|(?!(?:https?|wss?|ftp|file):)[a-z][a-z\d+.-]*:)/;

export function checkedHref(text: unknown): string {
  if (typeof text === 'string' && TIDY_URL.test(text) && !/[^ -~]/.test(text)) return text;
  throw notCloneable('#<URL>');
}

export const urlFrom = (text: unknown): URL => new URL(checkedHref(text));

/** Each name and each value ends with a newline, which neither can hold. */
export function textOfHeaders(headers: Headers): string {
  let text = '';
  for (const [name, value] of headers) text += `${name}\n${value}\n`;
  return text;
}

export function headersFrom(text: unknown): [string, string][] {
  const lines = String(text).split('\n');
  const pairs: [string, string][] = [];
  for (let index = 1; index < lines.length; index += 2)
    pairs.push([lines[index - 1] as string, lines[index] as string]);
  return pairs;
}
