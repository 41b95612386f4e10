/** `lib` has its types in comments, where Biome does not look. This forbids `any` there, and the ways around it. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.ts';

const COMMENT = /\/\*\*.*?\*\//gs;
const SILENCER = /@ts-(ignore|nocheck|expect-error)/g;
/** JSDoc also spells it `*` and `?`. A member may be named `any`. */
const ANY = /(?<!\w\.|['\w])any\b(?!\??[:('])|(?<=[{<(,|:] ?)[*?](?= ?[}>),|[])/g;

/** Where each type in braces lies, in a comment that starts at `offset`. */
function* typesIn(comment: string, offset: number): Generator<[start: number, text: string]> {
  for (const { 0: opening, index } of comment.matchAll(/@\w+\s*\{/g)) {
    const start = index + opening.length - 1;
    let end = start;
    for (let depth = 0; end < comment.length && (end === start || depth > 0); end++)
      depth += Number(comment[end] === '{') - Number(comment[end] === '}');
    yield [offset + start, comment.slice(start, end)];
  }
}

function faultsIn(source: string): number[] {
  const places = Array.from(source.matchAll(SILENCER), ({ index }) => index);
  for (const { 0: comment, index } of source.matchAll(COMMENT))
    for (const [start, type] of typesIn(comment, index))
      for (const found of type.matchAll(ANY)) places.push(start + found.index);
  return places.map((place) => source.slice(0, place).split('\n').length);
}

for (const name of readdirSync(join(ROOT, 'lib'), { recursive: true, encoding: 'utf8' })) {
  const file = `lib/${name.replaceAll('\\', '/')}`;
  if (!file.endsWith('.js')) continue;
  for (const line of faultsIn(readFileSync(join(ROOT, file), 'utf8'))) {
    console.error(`${file}:${line}: No \`any\`. Use \`unknown\` for what a script passes in, and real types inside.`);
    process.exitCode = 1;
  }
}
