/**
 * In `a: b: for (…) continue a`, only the last label belonged to the loop.
 *
 * In C: the break entry of a label that is followed by another has a third flag, and `continue` takes such a name to
 * mean the label inside it.
 */
import { BlockEnv, BlockFlag, current, state, token } from '../parser.ts';
import type { WatModule } from '../wat.ts';

export const test = ['test/scripts.test.js', 'language/valid-syntax.js'];

const STATEMENT = 'js_parse_statement_or_decl';
const LABELS_A_LABEL = 4 | BlockFlag.isNoLoop;
const BREAK_TOKEN = -68;

export function apply(module: WatModule): void {
  const isLabel = `(if (result i32) (i32.eq ${state('token')} ${token('name')})
    (then (i32.eq (call $peek_token ${state('next')} (i32.const 0)) ${token(':')})) (else (i32.const 0)))`;
  module.patch(
    STATEMENT,
    `(i32.store8 ?flags %c_frame (i32.const ${BlockFlag.isNoLoop}))`,
    `(i32.store8 ?flags %c_frame (select (i32.const ${LABELS_A_LABEL}) (i32.const ${BlockFlag.isNoLoop}) ${isLabel}))`,
  );
  const label = `(i32.load offset=${BlockEnv.label} %entry)`;
  module.add(`
    (func $lastLabelOfRun (param $s i32) (param $name i32) (result i32) (local $entry i32) (local $last i32)
      (local.set $entry ${current('innermostBlock')})
      (loop $outwards (if %entry (then
        (if (i32.ne (i32.load8_u offset=${BlockEnv.flags} %entry) (i32.const ${LABELS_A_LABEL}))
          (then (local.set $last ${label})))
        (if (i32.eq ${label} %name) (then (return %last)))
        (local.set $entry (i32.load offset=${BlockEnv.outer} %entry))
        (br $outwards))))
      %name)`);
  const { keyword } = module.find(STATEMENT, `(local.set ? (i32.eq %?keyword (i32.const ${BREAK_TOKEN})))`);
  module.patch(
    STATEMENT,
    `(local.set ?name ${state('atom')}))`,
    `(local.set ?name (select ${state('atom')} (call $lastLabelOfRun %s ${state('atom')})
      (i32.eq (local.get ${keyword}) (i32.const ${BREAK_TOKEN})))))`,
  );
}
