/** Every change that minirt makes to the shipped QuickJS binary. `test/engine` checks the behaviour of each. */
import { Address, Context, Frame, hookAddress, Runtime } from '../../runtime/engine/layout.ts';
import { callAllocatorDirectly, countRealSizes } from './allocator.ts';
import { checkStackInIterators, padRecursiveFrames } from './frames.ts';
import { C, isObject, SP, UNDEFINED, UNINITIALIZED, wat } from './functions.ts';
import { exposeInterface } from './interface.ts';
import { closeAsyncIterators, reenterLongLoops } from './interpreter.ts';
import { outlineRareInstructions } from './outlining.ts';
import { countDownInPlace, pollByDistance, pollEverywhere } from './polling.ts';
import type { WatModule } from './wat.ts';

const HOOK_STACK_HEADROOM = 32 * 1024;

/** Hooks run in the middle of engine operations, even a stack overflow, and must leave those as they found them. */
function callGuestHooks(module: WatModule): void {
  const runtime = (offset: number) => `offset=${offset} (i32.load offset=${Context.runtime} %context)`;
  module.add(wat`
    (func $callHook (param $context i32) (param $hook i32) (param $count i32) (param $args i32) (result i64)
      (local $pending i64) (local $limit i32) (local $floor i32) (local $result i64)
      (local.set $floor (i32.sub (i32.sub (i32.load ${runtime(Runtime.stackTop)}) (i32.load ${runtime(Runtime.stackSize)}))
        (i32.const ${HOOK_STACK_HEADROOM})))
      (if (i32.or (i32.eqz ${isObject('(i64.load %hook)')})
          (i32.lt_u (global.get ${SP}) (i32.add %floor (i32.const 8192))))
        (then (return ${UNDEFINED})))
      (local.set $pending (i64.load ${runtime(Runtime.exception)}))
      (local.set $limit (i32.load ${runtime(Runtime.stackLimit)}))
      (i64.store ${runtime(Runtime.exception)} ${UNINITIALIZED})
      (i32.store ${runtime(Runtime.stackLimit)} %floor)
      (local.set $result (call ${C.JS_Call} %context (i64.load %hook) ${UNDEFINED} %count %args))
      (call ${C.JS_FreeValue} %context (i64.load ${runtime(Runtime.exception)}))
      (i64.store ${runtime(Runtime.exception)} %pending)
      (i32.store ${runtime(Runtime.stackLimit)} %limit)
      (select ${UNDEFINED} %result (i64.eq %result (i64.const 0x600000000))))`);
}

/** Runs `body` with `%args` pointing at the given values on the C stack. */
const withArguments = (values: string[], body: string): string => wat`
  (global.set ${SP} (local.tee $args (i32.sub (global.get ${SP}) (i32.const 48))))
  ${values.map((value, index) => `(i64.store offset=${index * 8} %args ${value})`).join(' ')}
  ${body}
  (global.set ${SP} (i32.add %args (i32.const 48)))`;

const callHook = (hook: Parameters<typeof hookAddress>[0], count: number, args = '%args'): string =>
  `(call $callHook %context (i32.const ${hookAddress(hook)}) (i32.const ${count}) ${args})`;

const free = (value: string): string => `(call ${C.JS_FreeValue} %context ${value})`;

function trackRejections(module: WatModule): void {
  module.add(wat`
    (func $trackRejection (param $context i32) (param $promise i64) (param $reason i64) (param $handled i32) (param i32)
      (local $args i32)
      ${withArguments(['%promise', '%reason', '(i64.extend_i32_u %handled)'], free(callHook('rejection', 3)))})`);
}

function formatStacksInGuest(module: WatModule): void {
  const file = `(if (result i64) %file (then (call ${C.JS_NewString} %context %file)) (else ${UNDEFINED}))`;
  const values = [
    '%error',
    '(i64.extend_i32_u %constructed)',
    file,
    '(i64.extend_i32_u %line)',
    '(i64.extend_i32_u %column)',
  ];
  module.replace(
    C.build_backtrace,
    wat`(param $context i32) (param $error i64) (param $file i32) (param $line i32) (param $column i32)
      (param $constructed i32) (local $args i32)
    (if (i32.eqz ${isObject('%error')}) (then (return)))
    ${withArguments(values, free(callHook('backtrace', 5)) + free('(i64.load offset=16 %args)'))}`,
  );
}

/** V8 names a frame after its receiver (`Array.map`) or as `new Foo`. QuickJS keeps neither, so they go in padding. */
function recordReceivers(module: WatModule): void {
  const objectOrZero = (value: string) => `(select (i32.wrap_i64 ${value}) (i32.const 0) ${isObject(value)})`;
  const record = (base: string, frame: number, newTarget: string) => wat`
    (i32.store offset=${frame + Frame.receiver} ${base} ${objectOrZero('%2')})
    (i32.store offset=${frame + Frame.newTarget} ${base} ${newTarget})`;
  const interpreted = '(i64.store offset=32 (local.get $24) (local.get $1))';
  module.patch(C.JS_CallInternal, interpreted, interpreted + record('%24', 24, objectOrZero('%3')));
  const native = '(i64.store offset=24 (local.get $6) (local.get $1))';
  const constructed = '(select (i32.wrap_i64 %2) (i32.const 0) (i32.and %5 (i32.const 1)))';
  module.patch(C.js_call_c_function, native, native + record('%6', 16, constructed));
}

const hasHook = (hook: Parameters<typeof hookAddress>[0]): string =>
  isObject(`(i64.load (i32.const ${hookAddress(hook)}))`);

/**
 * Lets `lib` wrap the handlers of every `then` and `await`, and the `then` of a value that a promise adopts, which is
 * how a context follows a promise chain. Where the hook gives no function, the engine keeps the one it had.
 */
function wrapPromiseReactions(module: WatModule): void {
  module.add(wat`
    (func $wrapHandler (param $context i32) (param $handler i64) (param $role i64) (param $promise i64) (result i64)
      (local $args i32) (local $wrapper i64)
      ${withArguments(['%handler', '%role', '%promise'], `(local.set $wrapper ${callHook('promiseReaction', 3)})`)}
      %wrapper)`);
  const wrap = (local: string, handler: string, role: number, promise: string) =>
    `(select (local.tee $${local} (call $wrapHandler %context ${handler} (i64.const ${role}) ${promise})) ${handler} ${isObject(`%${local}`)})`;
  const original = (handlers: string) =>
    `(call ${C.perform_promise_then}.original %context %promise ${handlers} %next)`;
  const handlers = [
    wrap('fulfil', '(i64.load %handlers)', 0, '%promise'),
    wrap('reject', '(i64.load offset=8 %handlers)', 1, '%promise'),
  ];
  module.replace(
    C.perform_promise_then,
    wat`(param $context i32) (param $promise i64) (param $handlers i32) (param $next i32) (result i32)
      (local $args i32) (local $status i32) (local $fulfil i64) (local $reject i64)
    (if (i32.eqz ${hasHook('promiseReaction')}) (then (return ${original('%handlers')})))
    ${withArguments(handlers, `(local.set $status ${original('%args')})`)}
    ${free('%fulfil')} ${free('%reject')}
    %status`,
  );
  // The job's arguments are the promise, the value and its `then`.
  module.add(wat`
    (func $enqueueAdoption (param $context i32) (param $job i32) (param $count i32) (param $values i32) (local $then i64)
      (if ${hasHook('promiseReaction')}
        (then (i64.store offset=16 %values ${wrap('then', '(i64.load offset=16 %values)', 2, '(i64.load %values)')})))
      (call ${C.JS_EnqueueJob} %context %job %count %values)
      ${free('%then')})`);
  module.patch(C.js_promise_resolve_function_call, `(call ${C.JS_EnqueueJob} `, '(call $enqueueAdoption ');
}

/** Tells `lib` when a promise is created (0), is settled (1), or is about to have another derived from it (2). */
function reportPromiseEvents(module: WatModule): void {
  module.add(wat`
    (func $promiseEvent (param $context i32) (param $event i64) (param $promise i64) (local $args i32)
      ${withArguments(['%event', '%promise'], free(callHook('promiseEvent', 2)))})`);
  const report = (event: number) =>
    `(if ${hasHook('promiseEvent')} (then (call $promiseEvent (local.get $0) (i64.const ${event}) (local.get $1))))`;
  const reportBefore = (caller: string, event: number, callee: string) =>
    module.patch(
      caller,
      `(call ${callee} (local.get $0) `,
      `(call ${callee} (block (result i32) ${report(event)} (local.get $0)) `,
    );
  reportBefore(C.js_promise_constructor, 0, C.js_create_resolving_functions);
  reportBefore(C.js_promise_then, 2, C.js_new_promise_capability);
  module.replace(
    C.fulfill_or_reject_promise,
    `(param $0 i32) (param $1 i64) (param $2 i64) (param $3 i32) ${report(1)}
    (call ${C.fulfill_or_reject_promise}.original (local.get $0) (local.get $1) (local.get $2) (local.get $3))`,
  );
}

/** `lib` resolves and links ES modules itself, so compiling one must not, and `import()` goes to `lib` whole. */
function leaveModuleLoadingToGuest(module: WatModule): void {
  module.replace(C.js_resolve_module, '(param i32) (param i32) (result i32) (i32.const 0)');
  module.replace(
    C.js_dynamic_import_job,
    wat`(param $context i32) (param $count i32) (param $args i32) (result i64) ${callHook('dynamicImport', 5)}`,
  );
}

/** The binary-JSON functions read and write bytecode too, given a flag and the first atom that needs spelling out. */
function allowBytecode(module: WatModule): void {
  const firstAtom = `(i32.load (i32.const ${Address.firstStoredAtom}))`;
  const readerAtom = (value: string) => `(i32.store offset=28 (local.get $2) ${value})`;
  const readerFlags = (value: string) => `(i64.store offset=40 align=4 (local.get $2) (i64.const ${value}))`;
  module.patch(C.QTS_bjson_decode, readerAtom('(i32.const 1)'), readerAtom(firstAtom));
  module.patch(C.QTS_bjson_decode, readerFlags('0'), readerFlags('0x10000000000'));
  module.patch(
    C.QTS_bjson_encode,
    '(i64.store offset=28 align=4 (local.get $2) (i64.const 4295032832))',
    wat`(i32.store offset=28 %2 (i32.const 1)) (i32.store offset=32 %2 ${firstAtom})`,
  );
}

/** The engine looks up the offset of a local time as if it were UTC, which is an hour off near a clock change. */
function askHostForTimeZone(module: WatModule): void {
  const ask = (isLocal: number) =>
    wat`(param $time i64) (result i32) (call $host.timeZoneOffset (f64.convert_i64_s %time) (i32.const ${isLocal}))`;
  module.replace(C.getTimezoneOffset, ask(0));
  module.add(`(func $offsetOfLocalTime ${ask(1)})`);
  module.patch(C.set_date_fields, `(call ${C.getTimezoneOffset} `, '(call $offsetOfLocalTime ');
}

export const EDITS: ((module: WatModule) => void)[] = [
  pollEverywhere,
  countRealSizes,
  callAllocatorDirectly,
  callGuestHooks,
  trackRejections,
  formatStacksInGuest,
  recordReceivers,
  wrapPromiseReactions,
  reportPromiseEvents,
  leaveModuleLoadingToGuest,
  allowBytecode,
  askHostForTimeZone,
  reenterLongLoops,
  closeAsyncIterators,
  countDownInPlace,
  pollByDistance,
  outlineRareInstructions,
  checkStackInIterators,
  padRecursiveFrames,
  exposeInterface,
];
