/**
 * Passes frames between the interpreter and compiled code. `docs/compiler.md` describes when.
 *
 * In C: where a function has a profile, the interpreter calls `attend` before each instruction. That takes a note, or
 * runs compiled code in the frame. `resume` is the way back for a frame that compiled code made, and uses the
 * interpreter's own way of entering again. A function's profile is freed with it.
 */
import { Exit, FrameMark, Profile, Root, SITE_DEPTH_BITS } from '../../../runtime/engine/compiler/records.ts';
import { Bytecode, Frame, JSObject, Runtime, VALUE_SIZE } from '../../../runtime/engine/layout.ts';
import { add, equals, masked, payloadOf, RT, retain, tagging, times8, word } from '../objects.ts';
import { RESUMING } from '../registers.ts';
import { SP, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const INTERPRETER_FRAME = 160;
const BYTECODE_RECORD = 1;

export const test = ['test/engine/compiler.test.js', 'a long loop is entered while it runs'];

const field = (offset: number, base: string) => `(i32.load offset=${offset} ${base})`;
const placeOfProfile = add(word(Root.profiles), '(i32.shl %number (i32.const 2))');
const stackOf = add(field(Frame.variables, '%sf'), times8(`(i32.load16_u offset=${Bytecode.variableCount} %b)`));
const compiledOf = `(i32.load16_u offset=${Bytecode.compiled} %b)`;
const mark = (operator: string, bits: number) =>
  `(i32.store offset=${Frame.mode} %sf (i32.${operator} ${field(Frame.mode, '%sf')} (i32.const ${bits})))`;
const pollNow = (ctx: string) =>
  `(block (result i32) (global.set $pollCountdown (i32.const 0)) (call $js_poll_interrupts ${ctx}))`;

const FUNCTIONS = `
  (func $profileOf (param $b i32) (result i32) (local $number i32) (local $profile i32)
    (if (i32.eqz (local.tee $number (i32.load16_u offset=${Bytecode.profile} %b))) (then (return (i32.const 0))))
    (local.set $profile (i32.load ${placeOfProfile}))
    (select %profile (i32.const 0) (i32.or ${compiledOf} (i32.eqz ${field(Profile.isSettled, '%profile')}))))

  ;; Gives each borrowed operand a reference, as the interpreter expects, and returns the operand stack's top.
  (func $settleStack (param $sf i32) (param $b i32) (result i32) (local $borrowed i32) (local $at i32) (local $value i64)
    (local.set $borrowed (i32.shr_u ${field(Frame.site, '%sf')} (i32.const ${SITE_DEPTH_BITS})))
    (local.set $at ${stackOf})
    (loop $next (if %borrowed (then
      (if ${masked('%borrowed', 1)} (then (local.set $value (i64.load %at)) ${retain('%value')}))
      (local.set $at ${add('%at', VALUE_SIZE)})
      (local.set $borrowed (i32.shr_u %borrowed (i32.const 1)))
      (br $next))))
    ${add(stackOf, times8(masked(field(Frame.site, '%sf'), (1 << SITE_DEPTH_BITS) - 1)))})

  ;; Returns 0 to go on. Otherwise the frame has a new \`pc\`, and the result is the stack's top plus an \`Exit\`.
  (func $attend (param $profile i32) (param $sf i32) (param $pc i32) (param $sp i32) (param $this i64) (param $argc i32) (param $argv i32)
    (result i32) (local $b i32) (local $offset i32) (local $entry i32) (local $exit i32) (local $moved i32) (local $before i32)
    (local.set $b ${field(Profile.bytecode, '%profile')})
    (local.set $exit (i32.const ${Exit.poll}))
    (loop $again
      (local.set $offset (i32.sub %pc ${field(Bytecode.code, '%b')}))
      (if (i32.ge_u %offset ${field(Bytecode.codeLength, '%b')}) (then (return %moved)))
      (local.set $entry (i32.load8_u ${add(field(Profile.entries, '%profile'), '%offset')}))
      (block $stay
        (br_if $stay (i32.or (i32.eqz %entry) ${equals('%exit', Exit.step)}))
        (br_if $stay (i32.eqz (i32.and (i32.load8_u offset=${Profile.openEntries} ${add('%profile', '(i32.shr_u %entry (i32.const 3))')})
          (i32.shl (i32.const 1) ${masked('%entry', 7)}))))
        (local.set $before (global.get ${SP}))
        (br_if $stay (i32.lt_s (i32.sub %before ${field(Profile.padding, '%profile')}) ${field(Runtime.stackLimit, RT)}))
        (global.set ${SP} (i32.sub %before ${field(Profile.padding, '%profile')}))
        ${mark('or', FrameMark.both)}
        (local.set $exit ${payloadOf(`(call_indirect (type $compiled) %entry %this %argc %argv (i32.const 0) ${compiledOf})`)})
        (global.set ${SP} %before)
        ${mark('and', ~FrameMark.isCompiled)}
        (if ${equals('%exit', Exit.returned)} (then (return ${add(stackOf, Exit.returned)})))
        (local.set $moved (local.tee $sp (call $settleStack %sf %b)))
        (local.set $pc ${field(Frame.pc, '%sf')})
        (if ${equals('%exit', Exit.threw)} (then (return ${add('%sp', Exit.threw)})))
        (if ${equals('%exit', Exit.poll)} (then
          (if ${pollNow(field(Bytecode.realm, '%b'))} (then (return ${add('%sp', Exit.threw)})))))
        (br $again)))
    (if ${field(Profile.isSettled, '%profile')} (then (return %moved)))
    (if (i32.lt_u ${add('%entry', -1)} ${field(Profile.loopCount, '%profile')}) (then (call $noteLoop %profile %sf %b %entry)))
    (call $takeNote %profile %sf %b %pc %sp)
    (i32.store offset=${Profile.patience} %profile (local.tee $offset ${add(field(Profile.patience, '%profile'), -1)}))
    (if (i32.lt_s %offset (i32.const 0)) (then (call $host.compile %profile)))
    %moved)

  (func $resume (param $sf i32) (param $owned i32) (param $exit i32) (param $this i64) (param $argc i32) (param $argv i32) (result i64)
    (local $p i32) (local $b i32) (local $ctx i32) (local $newTarget i32)
    (local.set $b ${field(JSObject.payload, `(local.tee $p ${field(Frame.function, '%sf')})`)})
    (local.set $ctx ${field(Bytecode.realm, '%b')})
    (local.set $newTarget ${field(Frame.newTarget, '%sf')})
    ${mark('and', ~FrameMark.isCompiled)}
    (if ${equals('%exit', Exit.poll)} (then (local.set $exit (select (i32.const ${Exit.threw}) %exit ${pollNow('%ctx')}))))
    ${Object.entries({
      throws: equals('%exit', Exit.threw),
      next_sp: '(call $settleStack %sf %b)',
      ctx: '%ctx',
      pc: field(Frame.pc, '%sf'),
      c_frame: add(`(global.get ${SP})`, -INTERPRETER_FRAME),
      stack: add(`(global.get ${SP})`, -INTERPRETER_FRAME),
      sf: '%sf',
      b: '%b',
      var_buf: field(Frame.variables, '%sf'),
      var_refs: field(JSObject.captured, '%p'),
      arg_buf: field(Frame.arguments, '%sf'),
      rt: RT,
      local_buf: '%owned',
      stack_buf: stackOf,
      p: '%p',
    })
      .map(([name, value]) => `(global.set $saved.${name} ${value})`)
      .join(' ')}
    ;; The interpreter polls before it has taken the frame, where it must not throw.
    (if (i32.lt_s (global.get $pollCountdown) (i32.const 2)) (then (global.set $pollCountdown (i32.const 2))))
    (return_call $interpret (call $realmOfFrame ${field(Frame.previous, '%sf')}) ${tagging('%p')} %this
      (select ${tagging('%newTarget')} ${UNDEFINED} %newTarget) %argc %argv ${RESUMING}))

  (func $forgetProfile (param $b i32) (local $number i32) (local $profile i32)
    (if (local.tee $number (i32.load16_u offset=${Bytecode.profile} %b)) (then
      (call $emptyCaches)
      (local.set $profile (i32.load ${placeOfProfile}))
      ;; A number that has -1 is not free.
      (i32.store ${placeOfProfile} (i32.sub (i32.const 0) ${field(Profile.isInlined, '%profile')}))
      (call $js_def_free ${add(RT, 16)} %profile))))`;

export function apply(module: WatModule): void {
  module.addImports(['(import "host" "compile" (func $host.compile (param i32)))']);
  module.add(FUNCTIONS);
  module.outOfLine.push('attend', 'forgetProfile');
  module.prepend(
    'free_gc_object',
    `(if ${equals(masked(`(i32.load8_u offset=${JSObject.bits} %gp)`, 15), BYTECODE_RECORD)} (then (call $forgetProfile %gp)))`,
  );
  module.prepend('JS_CallInternal', '(local $profile i32)');
  module.patch('JS_CallInternal', '(loop $restart', '(local.set $profile (call $profileOf %b)) &');
  module.insertAt(
    'JS_CallInternal',
    '$dispatch',
    `(if %profile (then
      (if (local.tee $sp (call $attend %profile %sf %pc %next_sp %this_obj %argc %argv)) (then
        (local.set $pc ${field(Frame.pc, '%sf')})
        (local.set $next_sp ${masked('%sp', -VALUE_SIZE)})
        (br_if $exception_at_next_sp ${equals(masked('%sp', VALUE_SIZE - 1), Exit.threw)})
        (if ${masked('%sp', VALUE_SIZE - 1)} (then (local.set $value (i64.load (local.tee $sp %next_sp))) (br $done)))))))`,
  );
}
