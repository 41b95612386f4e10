/** The parser's own structures, tokens and passing instructions, for the edits to it. `%s` is its state. */
import { Op } from '../../runtime/engine/opcodes.ts';

export const ParseState = {
  context: 0,
  token: 8,
  tokenStart: 12,
  atom: 16,
  hasEscape: 20,
  isReserved: 24,
  templateEnd: 24,
  afterNewline: 32,
  previousEnd: 36,
  sourceStart: 40,
  next: 44,
  sourceEnd: 48,
  function: 52,
} as const;

export const FunctionDef = {
  context: 0,
  parent: 4,
  declaresGlobals: 40,
  isExpression: 44,
  hasParameterExpressions: 60,
  hasEval: 68,
  hasArguments: 72,
  maySuperCall: 84,
  isInBody: 100,
  kind: 104,
  form: 105,
  mode: 106,
  variables: 112,
  variableCount: 120,
  evalVariables: 144,
  argumentsVariable: 152,
  argumentsOfParameters: 156,
  ownNameVariable: 160,
  completion: 164,
  scope: 188,
  scopeCount: 200,
  scopes: 204,
  bodyScope: 240,
  code: 256,
  codeLength: 260,
  lastOpcode: 280,
  lastPlace: 284,
  innermostBlock: 304,
  capturedCount: 320,
  captured: 328,
  module: 412,
} as const;

export const VariableDef = { size: 20, name: 0, scope: 4, next: 8, flags: 12, padding: 13 } as const;
export const LEXICAL_FLAG = 2;
export const CAPTURED_FLAG = 4;
/** In the upper half of a variable's flags. */
export const VariableKind = { blockFunction: 1, catchParameter: 3 } as const;
/** A function with default values keeps its parameters in this scope. */
export const PARAMETER_SCOPE = 1;

/** A variable that a function takes from outside. The low three bits of its flags say from where. */
export const CapturedDef = { size: 8, flags: 0, kind: 1, name: 4, lexicalFlag: 8, declaredGlobal: 4 } as const;
export const isCatchParameter = (captured: string): string =>
  `(i32.eq (i32.and (i32.load8_u offset=${CapturedDef.kind} ${captured}) (i32.const 15)) (i32.const ${VariableKind.catchParameter}))`;
export const GlobalDef = { flags: 4, scope: 8, name: 12, lexicalFlag: 2 } as const;

/** What `break`, `continue` and `return` know of a statement around them. */
export const BlockEnv = { outer: 0, label: 4, dropCount: 16, finallyLabel: 20, scope: 24, flags: 28 } as const;
export const BlockFlag = { hasIterator: 1, isNoLoop: 2 } as const;

/** A token of one character is that character's code. */
export const Token = {
  number: -128,
  string: -127,
  template: -126,
  name: -125,
  regexp: -124,
  divideAssign: -122,
  firstLogicalAssign: -111,
  lastLogicalAssign: -109,
  decrement: -108,
  increment: -107,
  arrow: -92,
  ellipsis: -91,
  optionalDot: -89,
  privateName: -87,
  end: -86,
  null: -85,
  false: -84,
  true: -83,
  if: -82,
  else: -81,
  this: -78,
  in: -73,
  do: -71,
  while: -70,
  for: -69,
  try: -62,
  catch: -61,
  finally: -60,
  function: -59,
  with: -57,
  class: -56,
  let: -47,
  yield: -41,
  await: -40,
  of: -39,
} as const;

/** Instructions that only the first passes have. They take the numbers of the short forms. */
export const ParserOp = {
  enter_scope: Op.nop + 1,
  leave_scope: Op.nop + 2,
  scope_get_var: Op.nop + 5,
  scope_put_var: Op.nop + 6,
  scope_get_ref: Op.nop + 9,
  scope_get_private_field: Op.nop + 12,
} as const;

/** A name in `Token`, or one character. */
export const token = (name: string): string => `(i32.const ${Token[name as keyof typeof Token] ?? name.charCodeAt(0)})`;

/** Whether `value`, which is evaluated again for each, is one of the tokens in `names`. */
export const isOneOf = (value: string, names: string): string =>
  names
    .split(' ')
    .map((name) => `(i32.eq ${value} ${token(name)})`)
    .reduce((left, right) => `(i32.or ${left} ${right})`);

export const state = (field: keyof typeof ParseState): string => `(i32.load offset=${ParseState[field]} %s)`;

/** A field of a function that is not compiled yet. */
export const defined = (field: keyof typeof FunctionDef, fd = '%fd'): string =>
  `(i32.load${field === 'mode' ? '8_u' : ''} offset=${FunctionDef[field]} ${fd})`;

/** A field of the function that is being parsed. */
export const current = (field: keyof typeof FunctionDef): string => defined(field, state('function'));

/** The address of a variable of `%fd`. */
export const variableAt = (index: string, fd = '%fd'): string =>
  `(i32.add ${defined('variables', fd)} (i32.mul ${index} (i32.const ${VariableDef.size})))`;

export const emit = (opcode: number): string => `(call $emit_op ${state('function')} (i32.const ${opcode}))`;

export const emitOperand = (width: 'c' | '_u16' | '_u32', value: string): string =>
  `(call $dbuf_put${width} (i32.add ${state('function')} (i32.const ${FunctionDef.code})) ${value})`;

/** What the look-ahead reports of the text between two brackets. Only `assignment` counts at any depth. */
export const Lookahead = { semicolon: 1, ellipsis: 2, assignment: 4, of: 8 } as const;

export const isWord = (word: string): string => `(call $token_is_pseudo_keyword %s (i32.const atom:${word}))`;
