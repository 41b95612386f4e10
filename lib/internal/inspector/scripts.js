// The scripts that the host's debugger knows, and the way in for its events.

const path = require('path');
const { close } = require('internal/loop/resources');
const { toUrl } = require('internal/modules/urls');
const { magicComment } = require('internal/source_map/cache');

const binding = internalBinding('inspector');

/**
 * @typedef {{ scriptId: string, lineNumber: number, columnNumber: number }} Location
 * @typedef {{ scriptId: string, url: string, source: string, start: Location, end: Location, isModule: boolean, hash?: string }} Script
 */

const MAX_TRACED = 30;

/** By id. @type {Map<string, Script>} */
const scripts = new Map();
let resource = 0;

/** @param {string} file */
const urlOf = (file) => (file === '<input>' ? '' : path.isAbsolute(file) ? toUrl(file) : file);

/** Other modules put theirs here. @type {Record<string, Function>} */
const events = {
  /** @param {Omit<Script, 'url'> & { file: string }} given */
  script({ file, ...rest }) {
    const script = { ...rest, url: magicComment(rest.source, 'sourceURL') ?? urlOf(file) };
    scripts.set(script.scriptId, script);
    events.parsed?.(script);
    events.loaded?.(script);
  },
  /** The text that a CommonJS module was compiled from. @param {string} file */
  source(file) {
    const { WRAPPER, takeSource } = require('internal/modules/source');
    const text = takeSource(file);
    const code = /\.c?ts$/.test(file) ? require('internal/modules/typescript').stripTypes(text, file) : text;
    return WRAPPER[0] + code.replace(/^#!/, '//') + WRAPPER[1];
  },
};

function attach() {
  if (resource !== 0) return;
  resource = binding.attach();
  internalBinding('engine').setHook('inspector', (/** @type {string} */ event, /** @type {unknown[]} */ ...args) =>
    events[event](...args),
  );
  binding.findScripts();
}

function detach() {
  if (resource !== 0) close(resource);
  resource = 0;
  scripts.clear();
}

/** @param {{ functionName: string, location: Location }[]} frames */
const stackTraceOf = (frames) => ({
  callFrames: frames.map(({ functionName, location }) => ({
    functionName,
    url: scripts.get(location.scriptId)?.url,
    ...location,
  })),
});

const idsByUrl = () => new Map([...scripts.values()].map(({ url, scriptId }) => [url, scriptId]));

/** Where the program is now. */
const currentStackTrace = () =>
  stackTraceOf(resource === 0 ? [] : binding.frames(MAX_TRACED, false).filter((frame) => !frame.isAwaiting));

module.exports = { attach, currentStackTrace, detach, events, idsByUrl, scripts, stackTraceOf, urlOf };
