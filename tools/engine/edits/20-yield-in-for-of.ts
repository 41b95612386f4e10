/**
 * A `yield` compiles to code that closes the iterators around it, for when the generator is told to return. The engine
 * counted a loop's iterator in `for (x of yield)`, where there is none yet, and so refused the function. It did not count
 * it in `for ([x = yield] of y)`, where there is. And an async generator took every iterator for that of a `for await`,
 * which failed on a pattern's once that was used up.
 *
 * In C: the break entry has `has_iterator` from the start if the look-ahead saw `of`, but not while the iterable is
 * parsed. It has a new flag for `for await`, which `emit_return` tests.
 */
import { BlockEnv, BlockFlag, current, Lookahead, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

const STATEMENT = 'js_parse_statement_or_decl';
/** It is free both among the look-ahead's bits and among the flags of a break entry. */
const AWAITED = 16;
const ASYNC_GENERATOR = 3;

export function apply(module: WatModule): void {
  const { bits } = module.find(
    STATEMENT,
    `(i32.eqz (i32.and (i32.load8_u ?bits %c_frame) (i32.const ${Lookahead.semicolon})))`,
  );
  const seen = (value: number) => `(i32.and (i32.load8_u ${bits} %c_frame) (i32.const ${value}))`;
  const setHasIterator = (value: string) => `(i32.store8 offset=${BlockEnv.flags} ${current('innermostBlock')}
    (select (i32.or ${seen(AWAITED)} (i32.const ${BlockFlag.hasIterator})) (i32.const 0) ${value}))`;
  // `for await` does not look ahead.
  module.patch(
    STATEMENT,
    '(if * (then (call $js_parse_error %s (i32.const "for await is only valid in asynchronous functions") *) *))',
    `& (i32.store ${bits} %c_frame (i32.const ${Lookahead.of | Lookahead.assignment | AWAITED}))`,
  );
  module.patch(
    STATEMENT,
    `(local.set ? ${state('token')}) (local.set ? ${token('let')})`,
    `${setHasIterator(seen(Lookahead.of))} &`,
  );
  module.patch(
    STATEMENT,
    '(block ? (if %?isForOf (then (br_if ? (i32.eqz (call $js_parse_assign_expr %s))) *)) *)',
    `${setHasIterator('(i32.const 0)')} & ${setHasIterator('%?isForOf')}`,
  );

  module.patch(
    'js_parse_destructuring_element',
    `(i32.or (i32.and * (i32.const 252)) (i32.const ${BlockFlag.hasIterator}))`,
    `(i32.const ${BlockFlag.hasIterator})`,
  );
  module.patch(
    'emit_return',
    `(if (i32.and *flags (i32.const ${BlockFlag.hasIterator})) (then (if (i32.eq *kind (i32.const ${ASYNC_GENERATOR}))`,
    `(if (i32.and *flags (i32.const ${BlockFlag.hasIterator})) (then
      (if (select (i32.eq *kind (i32.const ${ASYNC_GENERATOR})) (i32.const 0) (i32.and *flags (i32.const ${AWAITED})))`,
  );
}
