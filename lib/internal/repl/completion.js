// Tab completion. It never calls a function or a getter that the user wrote.

const { builtinNames } = require('internal/modules/builtins');
const { prepareInput } = require('internal/vm/script');

/** @typedef {import('./server.js').Server} Server */

const NAME = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const CHAIN = new RegExp(`(?<![\\p{ID_Continue}$.])((?:${NAME.source}\\??\\.)*)(${NAME.source})?$`, 'u');
const WHOLE_NAME = new RegExp(`^${NAME.source}$`, 'u');
const KEYWORDS = `async await break case catch class const continue debugger default delete do else false finally for
function if import in instanceof let new null return switch this throw true try typeof var void while yield`.split(
  /\s/,
);

/** @param {unknown} value @returns {object[]} */
function withPrototypes(value) {
  const chain = [];
  if (value === undefined || value === null) return [];
  // A proxy can make the chain endless.
  for (let link = Object(value); link !== null && chain.length < 100; link = Object.getPrototypeOf(link))
    chain.push(link);
  return chain;
}

/** @param {unknown} value @param {string} name */
function readQuietly(value, name) {
  const descriptor = withPrototypes(value)
    .map((link) => Object.getOwnPropertyDescriptor(link, name))
    .find(Boolean);
  const isOurs = descriptor?.get && /\{\s*\[native code\]\s*\}$/.test(Function.prototype.toString.call(descriptor.get));
  return isOurs ? descriptor.get?.call(value) : descriptor?.value;
}

/** @param {unknown} value @returns {string[]} */
function memberNames(value) {
  // Listing the indexes of a large array takes long, and none of them can follow a dot.
  const isList =
    typeof value === 'string' || ArrayBuffer.isView(value) || (Array.isArray(value) && value.length > 1000);
  return withPrototypes(value)
    .slice(isList ? 1 : 0)
    .flatMap((link) => Object.getOwnPropertyNames(link));
}

/** @param {string} name @param {object} context */
const evaluateName = (name, context) =>
  prepareInput(`(${name})`, { filename: 'completion', lineOffset: 0, columnOffset: 0 }, context)();

/**
 * The engine keeps no list of `let`, `const` and `class` names, so the words of earlier inputs are tried.
 * @param {Server} server
 * @param {string} start
 * @param {string[]} globals
 */
function lexicalNames({ lines, context }, start, globals) {
  const declarations = lines.filter((line) => /\b(let|const|class)\b/.test(line));
  return [...new Set(/** @type {string[]} */ (declarations.join(' ').match(NAME) ?? []))].filter((name) => {
    if (!name.startsWith(start) || globals.includes(name)) return false;
    try {
      evaluateName(name, context);
      return true;
    } catch {
      return false;
    }
  });
}

/** @param {Server} server @param {string[]} path @param {string} start */
function namesAt(server, [root, ...members], start) {
  const global = evaluateName('globalThis', server.context);
  const globals = memberNames(global);
  if (root === undefined) return [...globals, ...lexicalNames(server, start, globals), ...(start ? KEYWORDS : [])];
  try {
    const first = globals.includes(root) && Object.getOwnPropertyDescriptor(global, root)?.get;
    return memberNames(
      members.reduce(readQuietly, first ? readQuietly(global, root) : evaluateName(root, server.context)),
    );
  } catch {
    return [];
  }
}

/** @param {string} typed @returns {string[]} */
function pathsLike(typed) {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  try {
    const entries = /** @type {{ name: string, isDirectory(): boolean }[]} */ (
      require('fs').readdirSync(folder || '.', { withFileTypes: true })
    );
    return entries.map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''));
  } catch {
    return [];
  }
}

/** @param {Server} server @param {string} line @returns {[candidates: string[], typed: string]} */
function candidatesFor(server, line) {
  if (/^\s*\.\w*$/.test(line)) return [Object.keys(server.commands).map((name) => `.${name}`), line.trim()];
  const [, file] = /^\s*\.(?:load|save)\s+(.*)$/.exec(line) ?? [];
  if (file !== undefined) return [pathsLike(file), file];
  const [, request] = /\b(?:require|import)\s*\(\s*['"`]([^'"`]*)$/.exec(line) ?? [];
  if (request !== undefined) {
    const builtins = builtinNames().flatMap((name) => (name.startsWith('node:') ? name : [name, `node:${name}`]));
    return [/^[./]/.test(request) ? pathsLike(request) : builtins, request];
  }
  const [typed, owner = '', start = ''] = CHAIN.exec(line) ?? [];
  if (typed === undefined) return [[], line];
  const names = namesAt(server, owner.match(NAME) ?? [], start).filter((name) => WHOLE_NAME.test(name));
  return [names.map((name) => owner + name), typed];
}

/** @param {Server} server @param {string} line @returns {[candidates: string[], typed: string]} */
function complete(server, line) {
  const [candidates, typed] = candidatesFor(server, line);
  return [[...new Set(candidates.filter((candidate) => candidate.startsWith(typed)))].sort(), typed];
}

module.exports = { complete };
