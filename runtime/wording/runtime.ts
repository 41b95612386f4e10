/** V8's words for the errors that QuickJS throws while code runs. Programs look for them, and people search for them. */

import { abridge, blankText, chainAtEnd, chainAtStart, partnerOf } from './expressions.ts';
import { type Failure, Opaque } from './failure.ts';

/** Gives undefined where it cannot tell, which leaves the engine's words. */
type Wording = string | ((failure: Failure, ...captured: string[]) => string | undefined);

const MAX_SHOWN = 200;
const SUPER_FIRST =
  "Must call super constructor in derived class before accessing 'this' or returning from derived constructor";
const NOT_AN_OBJECT = 'Cannot convert undefined or null to object';
/** Built-ins whose first argument is the function that they call. */
const TAKES_CALLBACK =
  /^(every|filter|find(Last)?(Index)?|flatMap|forEach|map|reduce(Right)?|some|(to)?[sS]ort(ed)?|Promise)$/;

const ASSIGNS = /^(\+\+|--|[-+*/%|&^?<>]*=)/;

const named = (chain: string): string => abridge(chain === 'await' ? '' : chain);
const shown = (value: unknown): string => String(value).slice(0, MAX_SHOWN);
const argument = (failure: Failure, index = 0): string => shown(failure.argument(index));

function typed(value: unknown): string {
  if (value === undefined) return 'undefined';
  if (value instanceof Opaque) return 'object';
  return `${typeof value} ${typeof value === 'string' ? `"${shown(value)}"` : shown(value)}`;
}

/** A call is marked at its parenthesis, and `new` without arguments at its callee. */
function callee({ excerpt: { before, after } }: Failure): { text: string; isNew: boolean } | undefined {
  if (before === '' && after === '') return undefined;
  const head = /^[(`]/.test(after) ? before.replace(/\?\.$/, '') : before + chainAtStart(after);
  const chain = chainAtEnd(head);
  const isNew = /\bnew\s*$/.test(head.trimEnd().slice(0, -chain.length)) && !/[\w$]\(/.test(chain);
  return { text: abridge(chain), isNew };
}

function notCallable(failure: Failure): string | undefined {
  if (!failure.isInBuiltin) {
    const called = callee(failure);
    return called && `${called.text} is not a ${called.isNew ? 'constructor' : 'function'}`;
  }
  const { name } = failure;
  if (!TAKES_CALLBACK.test(name)) return undefined;
  const value = failure.argument(0);
  if (name === 'Promise') return `Promise resolver ${shown(value)} is not a function`;
  if (/sort/i.test(name)) return `The comparison function must be either a function or undefined: ${shown(value)}`;
  return `${value instanceof Opaque ? value : typed(value)} is not a function`;
}

/** An array pattern is marked at the value that it is given, or else at its bracket. */
function notIterable(failure: Failure, value?: string): string {
  const why = 'is not iterable (cannot read property Symbol(Symbol.iterator))';
  if (failure.isInBuiltin) return `${typed(failure.argument(0))} ${why}`;
  const { before, after } = failure.excerpt;
  const head = before + chainAtStart(after);
  const chain = chainAtEnd(head);
  const lead = head.trimEnd().slice(0, -chain.length);
  if (!/(\bof|\.\.\.|\byield\s*\*|\]\s*=)\s*$/.test(lead))
    return value === undefined ? 'value is not iterable' : `${value === 'null' ? 'object null' : value} ${why}`;
  const subject = named(chain);
  return subject.endsWith('(...)')
    ? `${subject.slice(0, -5)} is not a function or its return value is not iterable`
    : `${subject} is not iterable`;
}

/** An object pattern is marked at its first property. */
const notConvertible = (value: 'null' | 'undefined') => (failure: Failure) => {
  const { before, after } = failure.isInBuiltin ? { before: '', after: '' } : failure.excerpt;
  const lead = blankText(before).trimEnd();
  const [, name, , text, follower] = /^(?:([\p{ID_Continue}$]+)|(['"])(.*?)\2|[.[}])\s*(.?)/su.exec(after) ?? [];
  const key = name ?? text;
  const isPattern = follower !== undefined && (key === undefined || /[,:=}]/.test(follower));
  if (!isPattern || !lead.endsWith('{')) return NOT_AN_OBJECT;
  const rest = after.slice(partnerOf(`{${blankText(after)}`, 0, 1));
  const [assignment] = /^\s*=\s*/.exec(rest) ?? [];
  const isNested = assignment === undefined && /:\s*\{$/.test(lead);
  if (key !== undefined && (isNested || follower === '='))
    return `Cannot read properties of ${value} (reading '${key}')`;
  const unnamed = value === 'null' ? 'object null' : value;
  const source = assignment === undefined ? unnamed : named(chainAtStart(rest.slice(assignment.length)));
  return `Cannot destructure ${key === undefined ? '' : `property '${key}' of `}'${source}' as it is ${value}.`;
};

/** The name of the property that a `delete` is marked at, or that the marked operator assigns to. */
const memberAt = ({ excerpt: { before, after } }: Failure): string | undefined =>
  (ASSIGNS.test(after) ? /\.([\p{ID_Continue}$]+)\s*$/u.exec(before) : /^\.([\p{ID_Continue}$]+)/u.exec(after))?.[1];

/** @param format given the property's name, or nothing if it is computed */
const ofMember = (format: (name: string) => string) => (failure: Failure) => {
  const name = failure.isInBuiltin ? undefined : memberAt(failure);
  return format(name === undefined ? '' : ` ${name}`);
};

function notAnObject(failure: Failure): string | undefined {
  const { name, owner } = failure;
  if (!failure.isInBuiltin) return undefined;
  if (name === 'Proxy') return 'Cannot create proxy with a non-object as target or handler';
  if (/^((Weak)?Map|fromEntries)$/.test(name)) return 'Iterator value is not an entry object';
  if (failure.argument(0) instanceof Opaque)
    return name === 'defineProperty' ? `Property description must be an object: ${argument(failure, 2)}` : undefined;
  if (owner !== 'Object') return undefined;
  return `${/^definePropert/.test(name) ? 'Object' : 'Reflect'}.${name} called on non-object`;
}

function badLength(failure: Failure): string | undefined {
  const { name } = failure;
  if (name.endsWith('ArrayBuffer')) return 'Invalid array buffer length';
  if (/^\w+Array$/.test(name) && typeof failure.argument(0) === 'number')
    return `Invalid typed array length: ${argument(failure)}`;
  return /^[gs]et/.test(name) ? 'Offset is outside the bounds of the DataView' : undefined;
}

const misaligned = (what: string) => (failure: Failure) => {
  const size = Number(/\d+/.exec(failure.name)?.[0]) / 8;
  const offset = Number(failure.argument(1) ?? 0);
  const isAligned = what === 'start offset' ? offset % size === 0 : failure.argument(2) !== undefined;
  return size > 1 && !isAligned ? `${what} of ${failure.name} should be a multiple of ${size}` : undefined;
};

const EXACT: Record<string, Wording> = {
  'not a function': notCallable,
  'not a constructor': notCallable,
  'not an object': notAnObject,
  'value is not iterable': notIterable,
  'cannot convert to object': notConvertible('undefined'),
  'cannot convert null to object': notConvertible('null'),
  "class constructors must be invoked with 'new'": ({ name }) =>
    `Class constructor ${name} cannot be invoked without 'new'`,
  'must be called with new': ({ name }) =>
    name === 'Promise' ? "Promise constructor cannot be invoked without 'new'" : `Constructor ${name} requires 'new'`,
  'this is not initialized': SUPER_FIRST,
  "'this' can be initialized only once": 'Super constructor may only be called once',
  'parent class must be constructor': (failure) =>
    `Class extends value ${callee(failure)?.text ?? ''} is not a constructor or null`,
  'object is not extensible': (failure) =>
    failure.name === 'defineProperty'
      ? `Cannot define property ${argument(failure, 1)}, object is not extensible`
      : ofMember((name) => `Cannot add property${name}, object is not extensible`)(failure),
  'could not delete property': ofMember((name) => `Cannot delete property${name && ` '${name.trim()}'`} of #<Object>`),
  'no setter for property': ofMember((name) => `Cannot set property${name} of #<Object> which has only a getter`),
  'property is not configurable': (failure) =>
    `Cannot redefine property${failure.name === 'defineProperty' ? `: ${argument(failure, 1)}` : ''}`,
  'invalid getter': 'Getter must be a function',
  'invalid setter': 'Setter must be a function',
  'cannot have setter/getter and value or writable':
    'Invalid property descriptor. Cannot both specify accessors and a value or writable attribute, #<Object>',
  'not a prototype': (failure) => `Object prototype may only be an Object or null: ${argument(failure)}`,
  'circular prototype chain': 'Cyclic __proto__ value',
  'circular reference': 'Converting circular structure to JSON',
  "invalid 'in' operand": "Cannot use 'in' operator to search for a key in a value that is not an object",
  "invalid 'instanceof' right operand": "Right-hand side of 'instanceof' is not callable",
  'cannot convert symbol to string': 'Cannot convert a Symbol value to a string',
  'cannot convert symbol to number': 'Cannot convert a Symbol value to a number',
  'cannot convert bigint to number': ({ isInBuiltin }) =>
    isInBuiltin
      ? 'Cannot convert a BigInt value to a number'
      : 'Cannot mix BigInt and other types, use explicit conversions',
  'bigint argument with unary +': 'Cannot convert a BigInt value to a number',
  'cannot convert to BigInt: not an integer': (failure) =>
    `The number ${argument(failure)} cannot be converted to a BigInt because it is not an integer`,
  'cannot convert to BigInt': (failure) => `Cannot convert ${argument(failure)} to a BigInt`,
  'BigInt division by zero': 'Division by zero',
  'BigInt is too large to allocate': 'Maximum BigInt size exceeded',
  'bigint operands are forbidden for >>>': 'BigInts have no unsigned right shift, use >> instead',
  toPrimitive: 'Cannot convert object to primitive value',
  'invalid brand on object': 'Receiver must be an instance of class',
  'invalid array length': ({ name, isInBuiltin }) =>
    isInBuiltin && name === 'set' ? 'offset is out of bounds' : 'Invalid array length',
  'invalid array index': badLength,
  'invalid array buffer length': badLength,
  'invalid length': misaligned('byte length'),
  'invalid offset': misaligned('start offset'),
  'out of bound': 'Offset is outside the bounds of the DataView',
  'ArrayBuffer is detached': ({ name }) =>
    `Cannot perform ${/^[A-Z]/.test(name) ? 'Construct' : name} on a detached ArrayBuffer`,
  'invalid repeat count': (failure) => `Invalid count value: ${argument(failure)}`,
  'invalid string length': 'Invalid string length',
  'invalid number of digits': ({ name }) =>
    name === 'toPrecision'
      ? 'toPrecision() argument must be between 1 and 100'
      : `${name}() ${name === 'toFixed' ? 'digits ' : ''}argument must be between 0 and 100`,
  'radix must be between 2 and 36': 'toString() radix argument must be between 2 and 36',
  'Date value is NaN': 'Invalid time value',
  'not a Date object': 'this is not a Date object.',
  'invalid code point': (failure) =>
    `Invalid code point${failure.argument(1) === undefined ? ` ${argument(failure)}` : ''}`,
  'bad normalization form': 'The normalization form should be one of NFC, NFD, NFKC, NFKD.',
  'empty array': 'Reduce of empty array with no initial value',
  'invalid value used as WeakMap key': 'Invalid value used as weak map key',
  'invalid value used as WeakSet key': 'Invalid value used in weak set',
  "regexp must have the 'g' flag": ({ name }) => `String.prototype.${name} called with a non-global RegExp argument`,
  'regexp not supported': ({ name }) => `First argument to String.prototype.${name} must not be a regular expression`,
  'null or undefined are forbidden': ({ name }) => `String.prototype.${name} called on null or undefined`,
  'revoked proxy': 'Cannot perform an operation on a proxy that has been revoked',
  'proxy: target property must be present in proxy ownKeys': ({ fixedKeysOfTarget: keys }) =>
    `'ownKeys' on proxy: trap result did not include ${keys.length === 1 ? `'${shown(keys[0])}'` : 'a key that its target must keep'}`,
  'cannot invoke a running generator': 'Generator is already running',
};

const PATTERNS: [RegExp, Wording][] = [
  [/^cannot read property 'Symbol\.iterator' of (\w+)$/, notIterable],
  [
    /^cannot read property '(.*)' of (\w+)$/s,
    (_, key, value) => `Cannot read properties of ${value} (reading '${key}')`,
  ],
  [/^cannot set property '(.*)' of (\w+)$/s, (_, key, value) => `Cannot set properties of ${value} (setting '${key}')`],
  [/^cannot read property of (\w+)$/, (_, value) => `Cannot read properties of ${value} (reading '#<Object>')`],
  [/^'(.*)' is not defined$/, (_, name) => `${name} is not defined`],
  [/^<ret> is not initialized$/, 'Invalid left-hand side in assignment'],
  [/^(.*) is not initialized$/, (_, name) => `Cannot access '${name}' before initialization`],
  [
    /^'(.*)' is read-only$/s,
    ({ excerpt: { before, after }, isInBuiltin }, key) =>
      (!isInBuiltin && after.replace(/^(\+\+|--)/, '').startsWith(key) && !before.endsWith('.')) ||
      (ASSIGNS.test(after) && chainAtEnd(before) === key)
        ? 'Assignment to constant variable.'
        : `Cannot assign to read only property '${key}' of object '#<Object>'`,
  ],
  [/^.* is not a constructor$/, (failure) => (failure.isInBuiltin ? undefined : notCallable(failure))],
  [
    /^private class field '(.*)' does not exist$/,
    ({ excerpt }, name) =>
      `Cannot ${excerpt.after.startsWith('=') ? `write private member ${name} to` : `read private member ${name} from`} an object whose class did not declare it`,
  ],
  [/^invalid array index: (.*)$/, (_, index) => `Invalid index : ${index}`],
  [
    /^(\w+) object expected$/,
    ({ name, owner }, type) =>
      `Method ${type}.prototype.${name} called on incompatible receiver ${owner ? `#<${owner}>` : 'undefined'}`,
  ],
];

const apply = (wording: Wording, failure: Failure, captured: string[]) =>
  typeof wording === 'string' ? wording : wording(failure, ...captured);

export function runtimeMessage(message: string, failure: Failure): string | undefined {
  if (Object.hasOwn(EXACT, message)) return apply(EXACT[message] as Wording, failure, []);
  for (const [pattern, wording] of PATTERNS) {
    const match = pattern.exec(message);
    if (match !== null) return apply(wording, failure, match.slice(1));
  }
  return undefined;
}
