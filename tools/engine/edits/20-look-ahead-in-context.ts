/**
 * To tell an arrow function from a parenthesis, or a pattern from a literal, the parser first skips to the closing
 * bracket. On the way it guessed from one token whether a slash starts a regular expression, and lost count of the
 * brackets after `if (a) /[(]/`, `this.#a / 2` or `a.in / 2`. It also read all of `(function () { … })` for nothing.
 *
 * In C: `js_parse_skip_parens_token` is written anew. It tracks what may come next, and each open bracket remembers what
 * may come after its partner. It stops at once where no parameter could start, and also reports the `of` of a loop.
 */
import { isOneOf, isWord, Lookahead, ParseState, state, token } from '../parser.ts';
import { SP } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

const MAX_DEPTH = 256;
/** No token has this number. */
const ASYNC = '(i32.const 256)';
/** What may come next. A slash divides only where an operator may. */
const Next = { operator: 0, operand: 1, statement: 2, propertyName: 3 };
/**
 * One record for each open bracket. `holds` is what may follow a colon inside it, and `bodyEndsWith` is what may follow
 * the next pair of braces inside it, plus one, once `function` or `class` has decided that.
 */
const Open = { size: 4, closer: 0, after: 1, holds: 2, bodyEndsWith: 3 };

const next = (what: keyof typeof Next): string => `(i32.const ${Next[what]})`;
const expect = (what: keyof typeof Next): string => `(local.set $next ${next(what)})`;
const expected = (what: keyof typeof Next): string => `(i32.eq %before ${next(what)})`;
const is = (names: string): string => isOneOf('%token', names);
const followed = (names: string): string => isOneOf('%previous', names);
const top = (field: keyof typeof Open): string => `(i32.load8_u offset=${Open[field]} %top)`;
const setTop = (field: keyof typeof Open, value: string): string => `(i32.store8 offset=${Open[field]} %top ${value})`;
const isOutermost = `(i32.eq %top (i32.add %stack (i32.const ${Open.size})))`;
const report = (bit: number): string => `(local.set $bits (i32.or %bits (i32.const ${bit})))`;
const when = (condition: string, code: string): string => `(if ${condition} (then ${code} (br $classified)))`;

const open = (closer: string, after: string, holds = next('operand')): string => `
  (br_if $done (i32.eq %top (i32.add %stack (i32.const ${(MAX_DEPTH - 1) * Open.size}))))
  (local.set $top (i32.add %top (i32.const ${Open.size})))
  ${setTop('closer', token(closer))} ${setTop('after', after)} ${setTop('holds', holds)}
  ${setTop('bodyEndsWith', '(i32.const 0)')}
  (local.set $next ${top('holds')})`;
const close = `(local.set $next ${top('after')}) (local.set $top (i32.sub %top (i32.const ${Open.size})))`;

const templatePart = `
  (if (i32.eq ${state('templateEnd')} ${token('`')}) (then ${expect('operator')}) (else ${open('`', next('operator'))}))`;

const closeBracket = `
  (if (i32.and ${is('}')} (i32.eq ${top('closer')} ${token('`')})) (then
    ${close}
    (call $free_token %s (i32.add %s (i32.const ${ParseState.token})))
    (i32.store offset=${ParseState.afterNewline} %s (i32.const 0))
    (br_if $done (call $js_parse_template_part %s ${state('next')}))
    ${templatePart}
    (br $classified)))
  (br_if $done (i32.ne ${top('closer')} %token))
  ${close}`;

const openBrace = `
  (local.set $body ${top('bodyEndsWith')})
  ${setTop('bodyEndsWith', '(i32.const 0)')}
  ${when('%body', open('}', '(i32.sub %body (i32.const 1))', next('statement')))}
  ${when(`(i32.and ${expected('operand')} (i32.eqz ${followed('arrow')}))`, open('}', next('operator')))}
  ${when(followed('let'), open('}', next('operator')))}
  ${open('}', next('statement'), next('statement'))}`;

const slash = `
  (if (i32.eqz ${expected('operator')}) (then
    (i32.store offset=${ParseState.next} %s ${state('tokenStart')})
    (br_if $done (call $js_parse_regexp %s))
    ${expect('operator')}))`;

/**
 * `await` and `yield` come as names unless the function outside has them as keywords. Either may be meant, so the space
 * after the slash in `await / 2` decides. Words that matter to the next token are remembered as tokens.
 */
const name = `
  ${expect('operator')}
  (if (i32.and ${isWord('of')} (i32.and ${expected('operator')} (i32.eqz ${followed('let')}))) (then
    (if ${isOutermost} (then ${report(Lookahead.of)}))
    ${expect('operand')}))
  (if ${isWord('let')} (then (local.set $token ${token('let')})))
  (if (i32.or ${isWord('await')} ${isWord('yield')}) (then
    (if (i32.gt_u (i32.load8_u (i32.add ${state('next')} (i32.const 2))) (i32.const 32)) (then ${expect('operand')}))
    (local.set $token (select ${token('for')} %token ${followed('for')}))))
  (if ${isWord('async')} (then (local.set $beforeAsync %before) (local.set $token ${ASYNC})))`;

const isKeyword = `(i32.le_u (i32.sub %token ${token('null')}) (i32.sub ${token('await')} ${token('null')}))`;

const classify = `
  ${when(`(i32.and ${expected('propertyName')} (i32.or ${is('name')} ${isKeyword}))`, `${expect('operator')} (local.set $token ${token('name')})`)}
  ${when(is('name'), name)}
  ${when(is('. optionalDot'), expect('propertyName'))}
  ${when(is('('), open(')', `(select ${next('statement')} ${next('operator')} ${followed('if while for with')})`))}
  ${when(is(') ] }'), closeBracket)}
  ${when(is('number string null false true this privateName'), expect('operator'))}
  ${when(is('='), report(Lookahead.assignment))}
  ${when(is(';'), `(if ${isOutermost} (then ${report(Lookahead.semicolon)})) (local.set $next ${top('holds')})`)}
  ${when(is('['), open(']', next('operator')))}
  ${when(is('{'), openBrace)}
  ${when(is(':'), `(local.set $next ${top('holds')}) ${setTop('bodyEndsWith', '(i32.const 0)')}`)}
  ${when(is('template'), templatePart)}
  ${when(is('/ divideAssign'), slash)}
  ${when(is('increment decrement'), `(if ${expected('operator')} (then ${expect('operator')}))`)}
  ${when(is('else do try catch finally'), expect('statement'))}
  ${when(`(i32.and ${is('await')} ${followed('for')})`, `(local.set $token ${token('for')})`)}
  ${when(`(i32.and ${is('ellipsis')} ${isOutermost})`, report(Lookahead.ellipsis))}
  ${when(is('function class'), setTop('bodyEndsWith', `(i32.add (i32.const 1) (select ${next('operator')} ${next('statement')} (i32.eq (select %beforeAsync %before (i32.eq %previous ${ASYNC})) ${next('operand')})))`))}
  (br_if $done ${is('end')})`;

export function apply(module: WatModule): void {
  module.replace(
    'js_parse_skip_parens_token',
    `(param $s i32) (param $found i32) (param $isArrowTest i32) (result i32)
    (local $stack i32) (local $top i32) (local $start i32) (local $afterNewline i32) (local $result i32) (local $bits i32)
    (local $token i32) (local $previous i32) (local $next i32) (local $before i32) (local $beforeAsync i32)
    (local $body i32) (local $closerAt i32)
    (global.set ${SP} (local.tee $top (local.tee $stack (i32.sub (global.get ${SP}) (i32.const ${MAX_DEPTH * Open.size})))))
    (i32.store %top (i32.const 0))
    (local.set $start ${state('tokenStart')})
    (local.set $afterNewline ${state('afterNewline')})
    (local.set $result ${token('end')})
    ${expect('operand')}
    (block $done
      (loop $tokens
        (local.set $previous %token)
        (local.set $token ${state('token')})
        (if (i32.and (i32.and %isArrowTest ${isOutermost}) ${followed('(')})
          (then (br_if $done ${is('function class ( ! this number string')})))
        (local.set $before %next)
        ${expect('operand')}
        (block $classified ${classify})
        (local.set $closerAt ${state('tokenStart')})
        (br_if $done (call $next_token %s))
        (br_if $tokens (i32.gt_u %top %stack)))
      (local.set $result (select ${token('of')} ${state('token')} ${isWord('of')}))
      (if %isArrowTest (then
        (if (call $has_lf_in_range %closerAt ${state('tokenStart')}) (then (local.set $result ${token('\n')}))))))
    (if %found (then (i32.store %found %bits)))
    (global.set ${SP} (i32.add %stack (i32.const ${MAX_DEPTH * Open.size})))
    (i32.store offset=${ParseState.afterNewline} %s %afterNewline)
    (i32.store offset=${ParseState.next} %s %start)
    (select (i32.const -1) %result (call $next_token %s))`,
  );
}
