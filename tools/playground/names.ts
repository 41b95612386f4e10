/** A mistake of the visitor's, in words for the visitor. */
export class Refusal extends Error {}

const LONGEST_NAME = 100;

/** The one spelling of a file's name, so that two tabs are never the same file. */
export function tidyName(typed: string): string {
  const parts = typed
    .normalize()
    .replace(/^\s*\/app\//, '')
    .split(/[/\\]/)
    .map((part) => part.trim());
  if (parts.includes('..')) throw new Refusal('A name cannot have ".." in it.');
  if (parts.at(-1) === '' || parts.at(-1) === '.') throw new Refusal('Give the file a name, such as util.js.');
  if (/[\p{Cc}\p{Cs}]/u.test(typed.trim())) throw new Refusal('A name cannot have control characters in it.');
  const name = parts.filter((part) => part !== '' && part !== '.').join('/');
  if (new TextEncoder().encode(name).length > LONGEST_NAME) throw new Refusal('That name is too long.');
  return name;
}

export function checkIsFree(name: string, others: string[]): void {
  if (others.includes(name)) throw new Refusal(`There is already a file called ${name}.`);
  const clash = others.find((other) => other.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (clash !== undefined) throw new Refusal(`${name} and ${clash} would make one name a file and a folder.`);
}
