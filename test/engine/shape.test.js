// The series of edits itself, and the edits that change only speed, whose effect shows in the text.
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { NUMBERED } from '../../tools/engine/naming.ts';
import { matchAll, normalise } from '../../tools/engine/pattern.ts';
import { applyEdits, filesIn, readEdits } from '../../tools/engine/series.ts';
import { Stock, stockBytes } from '../../tools/engine/stock.ts';

const edits = await readEdits();
const wanted = edits.filter(({ name }) => name !== process.env.ENGINE_WITHOUT);
const module = await applyEdits(await Stock.read(stockBytes()), wanted);

test.each(edits)('the edit $name names its test', ({ test: [file, title] }) => {
  expect(readFileSync(file, 'utf8').includes(title) || existsSync(`test/scripts/${title}`)).toBe(true);
});

test('no edit or anchor knows a local or a label by its number', () => {
  const files = [...filesIn('edits'), ...filesIn('symbols')];
  const numbered = (file) =>
    NUMBERED.test(
      readFileSync(file, 'utf8')
        .replace(/\$\d(?=['`$])/g, '')
        .replaceAll('%', '$'),
    );
  expect(files.filter(numbered).map(String)).toEqual([]);
});

test('a patch fails unless it matches as often as it expects', () => {
  expect(() => module.patch('JS_Call', '(i32.const 12345)', '(nop)')).toThrow('0 matches, not 1');
});

test.each([
  ['(add %?a %?a)', [{ a: '$y' }]],
  ['(add *left *)', [{ left: '(local.get $x)' }, { left: '(local.get $y)' }]],
  ['(call $f', [{}]],
  ['(call $f ...) (call ?next', [{ next: '$fg' }]],
  ['$done: (call', []],
  ['$done: (add %?first', [{ first: '$y' }]],
])('the pattern %s', (pattern, holes) => {
  const body = normalise('(block $done (call $f (add %x %y)) (call $fg)) (add %y %y)');
  expect(matchAll(body, normalise(pattern)).map((match) => match.holes)).toEqual(holes);
});

test('the allocator is called directly', () => {
  expect(module.body('js_malloc')).toContain('(call $js_def_malloc ');
});

test('a long loop re-enters the interpreter', () => {
  expect(module.body('interpret')).toContain('(return_call $interpret ');
});

test('a poll counts down in place', () => {
  expect(module.body('js_poll_interrupts')).not.toContain('call_indirect');
});

test('rare instructions are outside the interpreter', () => {
  expect(module.body('interpret')).toContain('(call $step.regexp ');
});

test('small blocks are recycled', () => {
  expect(module.body('js_def_free')).not.toContain('(call $free ');
});

test('plain objects are freed without the list', () => {
  expect(module.body('__JS_FreeValueRT')).toContain('(return_call $freeObject ');
});

test('closures and promises are made from kept shapes', () => {
  expect(module.body('js_closure')).toContain('(call $allocateObject ');
});

test('short lists are passed on the stack', () => {
  expect(module.body('js_function_apply')).toContain('(call $callBytecode ');
});
