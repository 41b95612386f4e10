/** A link has its project after the `#`, compressed, so no server sees it. */
import { Refusal } from './names.ts';
import { fromText, type Project, toText } from './project.ts';

const PREFIX = '#code=';
const MOST_BYTES = 1 << 20;
const tooLarge = () => new Refusal('A link can hold 1 MB of code at most.');

export const isShared = (hash: string): boolean => hash.startsWith(PREFIX);

export async function linkTo(project: Project): Promise<string> {
  const text = new Blob([toText(project)]);
  if (text.size > MOST_BYTES) throw tooLarge();
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''));
  return new URL(PREFIX + base64.replace(/=+$/, '').replaceAll('+', '-').replaceAll('/', '_'), location.href).href;
}

export async function projectIn(hash: string): Promise<Project> {
  const base64 = hash.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
  const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const parts: BlobPart[] = [];
  for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES) throw await reader.cancel().then(tooLarge);
    parts.push(next.value);
  }
  return fromText(await new Blob(parts).text());
}
