// Prints an error as its stack, corrected for its real class and without the frames it shares with its cause.

const { classOf } = require('internal/class_of');
const { titleOf } = require('internal/util/inspect/names');

/** @typedef {InstanceType<typeof import('./printer').Printer>} Printer */

const FRAME = '\n    at';
const MIN_SHARED_FRAMES = 4;
const BUILTIN_FRAME = /^ {4}at (?:[^/\\(]+ \(|)node:.+:\d+:\d+\)?$/;

/** An error's getters may throw, and printing it must not. @param {Fields} error @param {string} key */
function read(error, key) {
  try {
    return error[key];
  } catch {
    return undefined;
  }
}

/** @param {Printer} printer @param {Fields} error @param {number} level */
function stackOf(printer, error, level) {
  const stack = read(error, 'stack');
  if (stack && typeof stack === 'string') return stack;
  let header;
  try {
    header = Error.prototype.toString.call(error);
  } catch {
    header = Object.prototype.toString.call(error);
  }
  if (!stack) return header;
  printer.ancestors.push(error);
  printer.indent += 4;
  const text = printer.print(stack, level + 1);
  printer.indent -= 4;
  printer.ancestors.pop();
  return `${header}\n    ${text}`;
}

/** A subclass that sets no `name` still shows its own. @param {string} stack @param {unknown} errorName @param {import('./shapes').Identity} identity */
function withClassName(stack, errorName, identity) {
  let shown = typeof errorName === 'string' ? errorName : 'Error';
  if (identity.name === null)
    shown = /^([A-Z][\w [\]()-]+)(?::|\n {4}at)|^(\w*Error)$/.exec(stack)?.slice(1).join('') ?? '';
  else if (!shown.endsWith('Error') || !stack.startsWith(shown) || !':\n'.includes(stack.charAt(shown.length)))
    return stack;
  const title = titleOf(identity, shown || 'Error');
  if (title === shown) return stack;
  return (title.includes(shown) ? title : `${title} [${shown}]`) + stack.slice(shown.length);
}

/** @param {Printer} printer @param {string[]} frames changed in place @param {string} causeStack */
function foldSharedFrames(printer, frames, causeStack) {
  const causeFrames = causeStack.slice(causeStack.indexOf(FRAME) + 1).split('\n');
  for (let start = 0; start <= frames.length - MIN_SHARED_FRAMES; start++) {
    const offset = causeFrames.indexOf(frames[start]);
    let shared = 0;
    while (offset !== -1 && start + shared < frames.length && frames[start + shared] === causeFrames[offset + shared])
      shared++;
    if (shared < MIN_SHARED_FRAMES) continue;
    const note = `    ... ${shared - 2} lines matching cause stack trace ...`;
    frames.splice(start + 1, shared - 2, printer.stylize(note, 'undefined'));
    return;
  }
}

/** Dims what the reader did not write, and underlines the names of packages. @param {Printer} printer @param {string} frame */
function highlight({ stylize }, frame) {
  if (BUILTIN_FRAME.test(frame)) return stylize(frame, 'undefined');
  const marked = frame.replace(/(?<=[/\\]node_modules[/\\])(?:@[^/\\]+[/\\])?[^/\\]+/g, (name) =>
    stylize(name, 'module'),
  );
  let directory;
  try {
    directory = `${process.cwd()}/`;
  } catch {
    return marked;
  }
  const found = marked.indexOf(directory);
  if (found === -1) return marked;
  let start = marked.endsWith('file://', found) ? found - 'file://'.length : found;
  const isEnclosed = marked[start - 1] === '(' && marked.endsWith(')');
  if (isEnclosed) start--;
  const end = found + directory.length;
  const rest = isEnclosed ? marked.slice(end, -1) + stylize(')', 'undefined') : marked.slice(end);
  return marked.slice(0, start) + stylize(marked.slice(start, end), 'undefined') + rest;
}

/**
 * @param {Printer} printer
 * @param {Fields} error
 * @param {import('./shapes').Identity} identity
 * @param {(string | symbol)[]} ownKeys
 */
function describeError(printer, error, identity, ownKeys) {
  const stack = stackOf(printer, error, identity.level);
  /** @param {string | symbol} key */
  const isInStack = (key) => {
    if (key !== 'name' && key !== 'message' && key !== 'stack') return false;
    const value = read(error, key);
    return key === 'stack' || (typeof value === 'string' && stack.includes(value));
  };
  const keys = printer.options.showHidden ? ownKeys : ownKeys.filter((key) => !isInStack(key));
  if (Object.hasOwn(error, 'cause') && !keys.includes('cause')) keys.push('cause');
  if (Object.hasOwn(error, 'errors') && Array.isArray(read(error, 'errors')) && !keys.includes('errors'))
    keys.push('errors');

  let label = withClassName(stack, read(error, 'name'), identity);
  const message = read(error, 'message');
  const messageStart = typeof message === 'string' ? label.indexOf(message) : -1;
  const framesStart = label.indexOf(
    FRAME,
    messageStart > 0 ? messageStart + /** @type {string} */ (message).length : 0,
  );
  if (framesStart === -1) {
    label = `[${label}]`;
  } else {
    let frames = label.slice(framesStart + 1).split('\n');
    const cause = read(error, 'cause');
    const causeStack = classOf(cause) === 'Error' ? read(/** @type {Fields} */ (cause), 'stack') : undefined;
    if (typeof causeStack === 'string' && causeStack.includes(FRAME)) foldSharedFrames(printer, frames, causeStack);
    if (printer.options.colors) frames = frames.map((frame) => highlight(printer, frame));
    label = `${label.slice(0, framesStart)}\n${frames.join('\n')}`;
  }
  return { label: printer.indented(label), keys };
}

module.exports = { describeError };
