/** V8's words for the errors of QuickJS's parsers: of scripts, of JSON and of regular expressions. */
import { LINE_END } from './expressions.ts';
import { type Failure, Opaque } from './failure.ts';

const LOOK_AROUND = 200;
/** The host's parsers cannot be interrupted, and their memory is not the guest's. Past these, the engine's words stay. */
const MAX_PATTERN_LENGTH = 1000;
const MAX_JSON_LENGTH = 1 << 18;
const INVALID_TOKEN = 'Invalid or unexpected token';
const END_OF_INPUT = 'Unexpected end of input';
const AWAIT_OUTSIDE = 'await is only valid in async functions and the top level bodies of modules';
/** In a function, because making this pattern would add 0.3 ms to every start. */
const matchToken = (text: string): RegExpExecArray | null =>
  /^(?:[\p{ID_Continue}$#]+|\.\.\.|=>|[=!]==?|&&|\|\||\?\?|\?\.|\+\+|--|[-+*/%<>&|^]=|.)/su.exec(text);
const KEYWORD =
  /^(break|case|catch|class|const|continue|debugger|default|delete|do|else|export|extends|false|finally|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw|true|try|typeof|var|void|while|with)$/;
/** QuickJS says what it wanted, and V8 what it found. */
const WRONG_TOKEN =
  /^(expecting |unexpected (token|character)|variable name expected|invalid property name|class statement requires|missing formal parameter|identifier expected)/;
/** What a loader puts after a CommonJS module. */
const WRAPPER_END = /^\}?\);?$/;

const FIXED = new Map([
  ['missing initializer for const variable', 'Missing initializer in const declaration'],
  ['unexpected end of string', INVALID_TOKEN],
  ['unexpected end of comment', INVALID_TOKEN],
  ['invalid number literal', INVALID_TOKEN],
  ['invalid first character of private name', INVALID_TOKEN],
  ['unexpected end of regexp', 'Invalid regular expression: missing /'],
  ['unexpected line terminator in regexp', 'Invalid regular expression: missing /'],
  ['invalid assignment left-hand side', 'Invalid left-hand side in assignment'],
  ['invalid destructuring target', 'Invalid destructuring assignment target'],
  ['return not in a function', 'Illegal return statement'],
  ['break must be inside loop or switch', 'Illegal break statement'],
  ['continue must be inside loop', 'Illegal continue statement: no surrounding iteration statement'],
  ['unsupported keyword: export', "Unexpected token 'export'"],
  ['import.meta only valid in module code', "Cannot use 'import.meta' outside a module"],
  ['function name expected', 'Function statements require a function name'],
  ['invalid keyword: with', 'Strict mode code may not include a with statement'],
  ['expecting catch or finally', 'Missing catch or finally after try'],
  ["unexpected 'await' keyword", 'Unexpected reserved word'],
  ["unexpected token in expression: ''", END_OF_INPUT],
  ['octal literals are deprecated in strict mode', 'Octal literals are not allowed in strict mode.'],
  ['duplicate argument names not allowed in this context', 'Duplicate parameter name not allowed in this context'],
  ['cannot delete a direct reference in strict mode', 'Delete of an unqualified identifier in strict mode.'],
]);

/** The host's own message, for text that its parser refuses too. */
function hostMessage(parse: () => unknown): string | undefined {
  try {
    parse();
  } catch (error) {
    if (error instanceof SyntaxError) return error.message;
  }
  return undefined;
}

function jsonMessage(input: unknown): string | undefined {
  if (input instanceof Opaque && `${input}` !== '#<Object>') return undefined;
  const text = input instanceof Opaque ? '[object Object]' : String(input);
  // Node 20 does not give the line and column yet.
  return hostMessage(() => JSON.parse(text))?.replace(/ at position (\d+)$/, (place, digits) => {
    const position = Number(digits);
    let [line, start] = [1, 0];
    for (let at = text.indexOf('\n'); at !== -1 && at < position; at = text.indexOf('\n', start)) {
      line++;
      start = at + 1;
    }
    return `${place} (line ${line} column ${position - start + 1})`;
  });
}

function patternMessage(pattern: unknown, flags: unknown = ''): string | undefined {
  // A Unicode property takes the host long to look up.
  if (typeof pattern !== 'string' || typeof flags !== 'string' || /\\p\{/i.test(pattern)) return undefined;
  return pattern.length + flags.length > MAX_PATTERN_LENGTH ? undefined : hostMessage(() => new RegExp(pattern, flags));
}

/** Columns count code points. */
function indexAt(source: string, line: number, column: number): number {
  let index = 0;
  const ends = new RegExp(LINE_END, 'g');
  for (let count = 1; count < line && index < source.length; count++)
    index = ends.test(source) ? ends.lastIndex : source.length;
  for (let count = 1; count < column && index < source.length; count++)
    index += (source.codePointAt(index) ?? 0) > 0xffff ? 2 : 1;
  return index;
}

function unexpected(token: string): string {
  if (token === '') return END_OF_INPUT;
  if (/^\d/.test(token)) return 'Unexpected number';
  if (token === '"' || token === "'") return 'Unexpected string';
  if (token === '`') return 'Unexpected template string';
  if (/^[\p{ID_Start}$_#]/u.test(token) && !KEYWORD.test(token)) return `Unexpected identifier '${token}'`;
  return /^[!-?[\]^a-~]/.test(token) ? `Unexpected token '${token}'` : INVALID_TOKEN;
}

function isInArguments(before: string): boolean {
  let depth = 0;
  let index = before.length;
  while (depth <= 0 && index-- > 0)
    depth += Number('([{'.includes(before.charAt(index))) - Number(')]}'.includes(before.charAt(index)));
  return before[index] === '(' && !/\bfunction\b[\s\w$*]*$/.test(before.slice(0, index));
}

function messageInSource(message: string, source: string, index: number): string | undefined {
  const before = source.slice(Math.max(0, index - LOOK_AROUND), index);
  const after = source.slice(index, index + LOOK_AROUND);
  // A spare brace closes the wrapper early, and the parser then stops at the wrapper's own.
  const isAtEnd =
    source.startsWith('(function') && WRAPPER_END.test(after) && !(message === "expecting ')'" && after[0] === '}');
  const token = isAtEnd ? '' : (matchToken(after)?.[0] ?? '');
  if (message.startsWith('invalid redefinition')) {
    const name = /([\p{ID_Continue}$]+)\s*$/u.exec(before)?.[1];
    const isNamed = name !== undefined && !/^(let|const|var|class|function)$/.test(name);
    return `Identifier '${isNamed ? name : token}' has already been declared`;
  }
  // The parser has passed a prefix operator's operand, but stops in front of a postfix operator.
  if (message === 'invalid increment/decrement operand') {
    const isPostfix = /^(\+\+|--)/.test(after) && !/(\+\+|--)[^;\n]*$/.test(before);
    return `Invalid left-hand side expression in ${isPostfix ? 'postfix' : 'prefix'} operation`;
  }
  if (message === 'unexpected end of string' && token === '`') return END_OF_INPUT;
  const literal = /^\/((?:[^/\\\n]|\\.)+)\/(\w*)/.exec(after);
  const ofPattern = literal === null ? undefined : patternMessage(literal[1], literal[2]);
  if (ofPattern !== undefined || FIXED.has(message) || !WRONG_TOKEN.test(message)) return ofPattern;
  if (/\bawait\s*$/.test(before)) return AWAIT_OUTSIDE;
  if (/\bimport\s*$/.test(before) && message === "expecting '('") return 'Cannot use import statement outside a module';
  return message === "expecting ','" && isInArguments(before) ? 'missing ) after argument list' : unexpected(token);
}

/** `line` is 0 where the parser gave no place. `source` is what `lib` is compiling, if anything. */
export function syntaxMessage(
  message: string,
  failure: Failure,
  { line, column, source }: { line: number; column: number; source: string | undefined },
): string | undefined {
  const { name } = failure;
  const input = failure.argument(0);
  if (failure.isInBuiltin && name === 'parse') {
    const isLong = typeof input === 'string' && input.length > MAX_JSON_LENGTH;
    return isLong ? `${message} in JSON (line ${line} column ${column})` : jsonMessage(input);
  }
  if (name === 'RegExp') return patternMessage(input, failure.argument(1));
  if (message === 'invalid bigint literal')
    return typeof input === 'string' ? `Cannot convert ${input} to a BigInt` : undefined;
  const text = name === 'eval' ? input : source;
  const found =
    line > 0 && typeof text === 'string' ? messageInSource(message, text, indexAt(text, line, column)) : undefined;
  const [, field, token] =
    /^(?:undefined private field '(.*)'|unexpected token in expression: '(.+)')$/.exec(message) ?? [];
  if (field !== undefined) return `Private field '${field}' must be declared in an enclosing class`;
  return found ?? FIXED.get(message) ?? (token === undefined ? undefined : unexpected(token));
}
