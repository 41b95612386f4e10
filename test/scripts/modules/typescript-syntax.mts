import type { Stats } from 'node:fs';
import { join, type ParsedPath } from 'node:path';

interface Shape<T = number> {
  area(): T;
}
type Pair<A, B> = [first: A, second?: B];
declare const missing: Stats | ParsedPath;
declare global {
  var extra: string;
}

abstract class Base<T> implements Shape<T> {
  protected static readonly made: string[] = [];
  declare tag: string;
  private size!: number;
  name?: string;
  [key: `x${string}`]: unknown;
  abstract area(): T;
}

class Square extends Base<number> {
  readonly #side: number;
  constructor(side: number) {
    super();
    this.#side = side;
  }
  public override area(this: Square): number {
    return this.#side ** 2;
  }
}

function first(value: string): string;
function first<const T>(value: T[]): T;
function first(value: any, _extra?: number): unknown {
  return value[0]!;
}

const isText = (value: unknown): value is string => typeof value === 'string';
const pair = [1, 'a'] as const satisfies Readonly<Pair<number, string>>;
const numbers = Array<number>;
console.log(new Square(3).area(), new Square(1), first<number>([4]), isText(pair[1]), numbers(2), join('a', 'b'));
console.log(/:(\d+:\d+)\)?$/m.exec((new Error() as Error).stack!)![1]);
