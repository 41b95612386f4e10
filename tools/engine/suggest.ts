/** Proposes an anchor for a function, from the facts that are likeliest to outlast an upgrade. */
import type { Anchor, Finder } from './naming.ts';
import { endOfExpression } from './pattern.ts';
import { type Stock, typeOf } from './stock.ts';

/** The strings that a function uses. */
export const stringsOf = (body: string, stock: Stock): string[] =>
  [...new Set(body.match(/(?<=\(i32\.const )\d{4,}/g))].flatMap((address) => stock.likelyString(Number(address)) ?? []);

export const calleesOf = (body: string): string[] => [...new Set(body.match(/(?<=\(call \$)[\w.]+/g))];

/** The short expressions of a function, with a hole wherever a number would change in an upgrade. */
function shapesOf(body: string, names: Map<string, string>): string[] {
  const shapes = [...body.matchAll(/\((?!param|local |result|func)/g)]
    .map(({ index }) => body.slice(index, endOfExpression(body, index)))
    .filter((code) => code.length < 150 && !/const \d{4,5}\)|\(type /.test(code))
    .map((code) => code.replace(/\$\w+/g, (word) => names.get(word) ?? '?').replaceAll('(local.get ?)', '%?'));
  return [...new Set(shapes)].sort((a, b) => a.length - b.length);
}

/** `names` has the functions that the anchor may mention, by number. */
export function suggestAnchor(
  id: string,
  stock: Stock,
  finder: Finder,
  names: Map<string, string>,
): Anchor | undefined {
  const body = stock.functions.get(id) as string;
  const all = [...stock.functions.keys()];
  const named = (ids: string[]) => ids.flatMap((each) => (each === id ? [] : (names.get(each)?.slice(1) ?? [])));
  const callers = all.filter((each) => calleesOf(stock.functions.get(each) as string).includes(id.slice(1)));
  const entries = stock.builtins.flat();
  const type = typeOf(body);
  const sameType = finder.fitting({ type }, '', all);
  const relations: Anchor[] = [
    ...named(callers).map((calledBy) => ({ calledBy })),
    ...named(calleesOf(body).map((callee) => `$${callee}`)).map((calls) => ({ calls })),
  ];
  const says = stringsOf(body, stock)
    .filter((string) => !string.startsWith('../'))
    .map((string) => ({ says: string }));
  const others = new Map([...names].filter(([each]) => each !== id));
  function* candidates(): Generator<Anchor> {
    if ([...stock.exports.values()].includes(id)) return yield { exported: true };
    for (const [index, { name: builtin, function: found }] of entries.entries()) {
      if (found !== id) continue;
      yield { builtin };
      for (const { name: beside } of entries.slice(Math.max(index - 6, 0), index + 7)) {
        if (entries.filter(({ name }) => name === beside).length === 1) yield { builtin, beside };
      }
    }
    yield* says;
    for (const fact of [...says, ...relations]) yield { type, ...fact };
    const shapes = shapesOf(body, others);
    for (const has of shapes) yield { type, has };
    for (const fact of [...says, ...relations]) for (const has of shapes.slice(0, 40)) yield { type, ...fact, has };
  }
  for (const anchor of candidates()) {
    if (anchor.exported || finder.fitting(anchor, '', anchor.type ? sameType : all).join() === id) return anchor;
  }
  return undefined;
}
