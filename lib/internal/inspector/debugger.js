// The protocol's Debugger domain.

const breakpoints = require('internal/inspector/breakpoints');
const { listeningTo } = require('internal/inspector/client');
const { evaluate } = require('internal/inspector/evaluation');
const { evaluateInFrame } = require('internal/inspector/frames');
const { unwrap } = require('internal/inspector/objects');
const { TEMPORARY, onPause, state, wishesOf } = require('internal/inspector/pause');
const { attach, detach, events, scripts } = require('internal/inspector/scripts');
const { watchRejections } = require('internal/loop/callbacks');
const { magicComment } = require('internal/source_map/cache');

const binding = internalBinding('inspector');

/**
 * @typedef {import('./client').Peer} Client
 * @typedef {import('./client').Command} Command
 * @typedef {import('./scripts').Script} Script
 */

const MAX_LOCATIONS = 1000;

/** @param {Script} script */
function hashOf(script) {
  script.hash ??= `${require('crypto').createHash('sha256', {}).update(script.source).digest('hex')}`;
  return script.hash;
}

/** @param {Client} client @param {Script} script */
function announce(client, script) {
  const { scriptId, url, source, start, end, isModule } = script;
  client.notify('Debugger.scriptParsed', {
    scriptId,
    url,
    startLine: start.lineNumber,
    startColumn: start.columnNumber,
    endLine: end.lineNumber,
    endColumn: end.columnNumber,
    executionContextId: 1,
    executionContextAuxData: { isDefault: true },
    hash: hashOf(script),
    sourceMapURL: magicComment(source, 'sourceMappingURL') ?? '',
    hasSourceURL: magicComment(source, 'sourceURL') !== undefined,
    isModule,
    length: source.length,
    scriptLanguage: 'JavaScript',
    embedderName: url,
  });
}

events.pause = onPause;
events.parsed = (/** @type {Script} */ script) => {
  for (const client of listeningTo('Debugger')) announce(client, script);
  breakpoints.placeIn(script);
};

function configure() {
  const wanted = new Set(listeningTo('Debugger').map((client) => wishesOf(client).exceptions));
  const isEnabled = wanted.size > 0;
  wanted.delete('none');
  const exceptions = wanted.size > 1 ? 'all' : ([...wanted][0] ?? 'none');
  binding.configure(isEnabled, /** @type {'all'} */ (exceptions));
  watchRejections(wanted.size > 0 ? binding.noteRejection : undefined);
}

/** @param {Client} client */
function forget(client) {
  if (!state.wishes.delete(client)) return;
  client.enabled.delete('Debugger');
  breakpoints.remove((breakpoint) => breakpoint.client === client);
  breakpoints.ignore(client, undefined);
  configure();
  const isNeeded = listeningTo('Debugger').length > 0 || require('internal/inspector/port').url() !== undefined;
  if (!isNeeded) detach();
}

/** @param {unknown} scriptId */
function scriptOf(scriptId) {
  const script = scripts.get(`${scriptId}`);
  if (script === undefined) throw new Error(`No script for id: ${scriptId}`);
  return script;
}

function currentPause() {
  if (state.paused === undefined) throw new Error('Can only perform operation while paused.');
  return state.paused;
}

/** @param {string} callFrameId */
function frameOf(callFrameId) {
  const shown = currentPause().frames[Number(callFrameId)];
  if (shown === undefined || shown.isAwaiting) throw new Error('Invalid call frame id');
  return shown;
}

/** @param {import('./pause').Action} action @returns {Command} */
const goOn = (action) => () => {
  currentPause().action = action;
};

/** @param {Client} client @param {string} id @param {import('./parameters').Parameters['location']} location @param {string} [condition] */
function breakAt(client, id, { scriptId, lineNumber, columnNumber = 0 }, condition) {
  const script = scriptOf(scriptId);
  const added = breakpoints.add({
    id,
    client,
    lineNumber,
    columnNumber,
    condition,
    matches: (each) => each === script,
  });
  if (added.locations.length > 0) return { breakpointId: id, actualLocation: added.locations[0] };
  breakpoints.remove((each) => each === added);
  throw new Error('Could not resolve breakpoint');
}

/** These need the domain to be enabled. @type {Record<string, Command>} */
const WHILE_ENABLED = {
  getScriptSource: ({ scriptId }) => ({ scriptSource: scriptOf(scriptId).source }),
  getPossibleBreakpoints({ start, end }) {
    const { scriptId } = scriptOf(start.scriptId);
    const stops = binding.stopsFrom(Number(scriptId), start.lineNumber, start.columnNumber ?? 0, MAX_LOCATIONS);
    return {
      locations: stops.filter(
        (stop) => !end || (stop.lineNumber - end.lineNumber || stop.columnNumber - (end.columnNumber ?? 0)) < 0,
      ),
    };
  },
  setBreakpoint: ({ location, condition }, client) =>
    breakAt(client, `4:${location.lineNumber}:${location.columnNumber ?? 0}:${location.scriptId}`, location, condition),
  setBreakpointByUrl({ lineNumber, columnNumber = 0, url, urlRegex, scriptHash, condition }, client) {
    const selectors = [url, urlRegex, scriptHash];
    const kind = selectors.findIndex((each) => each !== undefined);
    if (kind < 0) throw new Error('Either url or urlRegex or scriptHash must be specified.');
    if (!Number.isInteger(lineNumber) || !Number.isInteger(columnNumber)) throw new Error('Invalid parameters');
    const pattern = kind === 1 ? new RegExp(urlRegex) : undefined;
    const matches = (/** @type {Script} */ script) =>
      pattern?.test(script.url) ?? (kind === 0 ? script.url === url : hashOf(script) === scriptHash);
    const id = `${kind + 1}:${lineNumber}:${columnNumber}:${selectors[kind]}`;
    return {
      breakpointId: id,
      locations: breakpoints.add({ id, client, lineNumber, columnNumber, condition, matches }).locations,
    };
  },
  removeBreakpoint: ({ breakpointId }, client) =>
    breakpoints.remove((each) => each.id === breakpointId && each.client === client),
  setPauseOnExceptions({ state: exceptions }, client) {
    if (!['none', 'caught', 'uncaught', 'all'].includes(exceptions))
      throw new Error(`Unknown pause on exceptions mode: ${exceptions}`);
    wishesOf(client).exceptions = exceptions;
    configure();
  },
  setBreakpointsActive({ active }, client) {
    wishesOf(client).breakpointsActive = active;
  },
  setSkipAllPauses({ skip }, client) {
    wishesOf(client).skipsAll = skip;
  },
  setBlackboxPatterns: ({ patterns, skipAnonymous }, client) =>
    breakpoints.ignore(client, {
      pattern: patterns.length > 0 ? new RegExp(patterns.join('|')) : undefined,
      skipsAnonymous: skipAnonymous,
    }),
  setBlackboxedRanges({ scriptId, positions }, client) {
    const [first, second] = positions;
    const isWhole = first?.lineNumber === 0 && first.columnNumber === 0 && second === undefined;
    if (first !== undefined && !isWhole) throw require('internal/errors').unsupported('Ignoring a part of a script');
    breakpoints.ignoreScript(client, scriptOf(scriptId), isWhole);
  },
  /** The functions that await a paused one are always shown. */
  setAsyncCallStackDepth() {},
  pause() {
    if (state.paused !== undefined) return;
    state.reason = 'other';
    binding.pause();
  },
  resume: goOn('resume'),
  stepInto: goOn('in'),
  stepOver: goOn('over'),
  stepOut: goOn('out'),
  continueToLocation({ location }, client) {
    const paused = currentPause();
    breakAt(client, TEMPORARY, location);
    paused.action = 'resume';
  },
  evaluateOnCallFrame(params, client) {
    const shown = frameOf(params.callFrameId);
    return evaluate(client, params, (code) => evaluateInFrame(Number(params.callFrameId), shown, code));
  },
  setVariableValue({ callFrameId, scopeNumber, variableName, newValue }, client) {
    frameOf(callFrameId);
    if (!binding.writeVariable(Number(callFrameId), scopeNumber, variableName, unwrap(client, newValue)))
      throw new Error('Could not find the variable in that scope, or compiled code has it');
  },
};

/** @type {Record<string, Command>} */
const commands = {
  enable(_, client) {
    if (!client.enabled.has('Debugger')) {
      attach();
      client.enabled.add('Debugger');
      configure();
      for (const script of [...scripts.values()]) announce(client, script);
      state.paused?.announce(client);
    }
    return { debuggerId: `${process.pid}.1` };
  },
  disable: (_, client) => forget(client),
};
for (const [name, command] of Object.entries(WHILE_ENABLED)) {
  commands[name] = (params, client) => {
    if (!client.enabled.has('Debugger')) throw new Error('Debugger agent is not enabled');
    return command(params, client);
  };
}

/** Pauses at the first statement of the program itself, and not of what `--require` loads. */
function breakOnStart() {
  events.loaded = () => {
    if (require('internal/modules/cjs').state.isPreloading) return;
    delete events.loaded;
    state.reason = 'Break on start';
    binding.pause();
  };
}

module.exports = { breakOnStart, commands, events: 'breakpointResolved paused resumed scriptParsed', forget };
