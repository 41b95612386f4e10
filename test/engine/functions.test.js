import { expect, test } from 'vitest';
import { inGuest, sameAsHost } from '../support/engine.js';

test('built-in and bound functions print as they do in V8', async () => {
  await sameAsHost(() =>
    [Math.max, Math.max.bind(), class {}.bind(), new Proxy(() => {}, {})].map((each) =>
      Function.prototype.toString.call(each),
    ),
  );
});

test('a bound function has the prototype of its target', async () => {
  await sameAsHost(() => [
    (async () => {}).bind().constructor.name,
    class extends Array {}.bind().isArray([]),
    Math.max.bind().constructor.name,
  ]);
});

test('a sloppy function knows its caller', async () => {
  const program = `
    function inner() { return inner.caller?.name ?? inner.caller; }
    function direct() { return inner(); }
    function throughEval() { return eval('inner()'); }
    function strict() { 'use strict'; return inner(); }
    return [direct(), throughEval(), strict(), inner.caller, inner.arguments];`;
  await sameAsHost((program) => Function(program)(), program);
  const running = inGuest(() => Function('(function f() { f.arguments; })()')());
  await expect(running).rejects.toMatchObject({ code: 'ERR_MINIRT_UNSUPPORTED' });
});
