// The port that debuggers connect to, and the waits for them.

const { Client, clients, describeProtocol } = require('internal/inspector/client');
const { attach, events, urlOf } = require('internal/inspector/scripts');
const { close: closeResource, listen } = require('internal/loop/resources');
const { getFlag } = require('internal/process/start');

const binding = internalBinding('inspector');

const USAGE_ERROR = 9;
const FAILURES = {
  EADDRINUSE: 'address already in use',
  EADDRNOTAVAIL: 'address not available',
  EACCES: 'permission denied',
};

/** By the port's number for each. @type {Map<number, import('./client').Peer>} */
const remotes = new Map();
/** @type {{ id: number, url?: string } | undefined} */
let opened;
let isWaiting = false;
let isExitWatched = false;

/** @param {string} text */
const say = (text) => void internalBinding('stdio').write(2, `${text}\n`);

const sayWhere = (verb = 'listening') =>
  say(`Debugger ${verb} on ${opened?.url}\nFor help, see: https://nodejs.org/en/docs/inspector`);

/** Handles one piece of mail, and says whether there was one. @param {boolean} waits a while for it */
function receive(waits) {
  const mail = binding.receive(waits);
  if (mail === undefined) return false;
  const [number, content] = mail;
  if (typeof content === 'string') remotes.get(number)?.receive(content);
  else if (content) {
    remotes.set(number, new Client((text) => binding.send(number, text), true));
    say('Debugger attached.');
  } else {
    remotes.get(number)?.close();
    remotes.delete(number);
    if (remotes.size === 0 && !process._exiting) sayWhere('ending');
  }
  return true;
}

function receiveAll() {
  while (receive(false));
}

/** Blocks the program, and serves clients. @param {() => boolean} condition */
function serveWhile(condition) {
  while (opened !== undefined && condition()) receive(true);
}

/** As in Node, the program stays for its debuggers to look at what it printed. */
function waitForDisconnect() {
  if (remotes.size === 0) return;
  process._exiting = true;
  say('Waiting for the debugger to disconnect...');
  const { id, uniqueId } = require('internal/inspector/runtime').context;
  for (const client of clients) {
    if (client.enabled.has('NodeRuntime')) client.notify('NodeRuntime.waitingForDisconnect');
    else if (client.enabled.has('Runtime'))
      client.notify('Runtime.executionContextDestroyed', {
        executionContextId: id,
        executionContextUniqueId: uniqueId,
      });
  }
  serveWhile(() => remotes.size > 0);
}

/** The host and port that the flags give. */
function defaultAddress() {
  const address = { host: '127.0.0.1', port: 9229 };
  for (const name of ['inspect-port', 'inspect', 'inspect-wait', 'inspect-brk']) {
    const value = `${getFlag(name) ?? '*'}`;
    const [, host, port] = /^(\d+)$/.test(value) ? [value, '', value] : (/^\[?(.*?)\]?(?::(\d+))?$/.exec(value) ?? []);
    if (host && host !== '*') address.host = host;
    if (port) address.port = Number(port);
  }
  return address;
}

/** A port that cannot be had is no reason to stop the program. @param {string} host @param {number} port */
function open(host, port) {
  const script = process.argv[1];
  const about = { title: script ?? `${process.title}[${process.pid}]`, url: script ? urlOf(script) : 'file://' };
  const { id, url, failure } = binding.open({ host, port, ...about, protocol: JSON.stringify(describeProtocol()) });
  if (failure) {
    closeResource(id);
    return say(`Starting inspector on ${host}:${port} failed: ${Reflect.get(FAILURES, failure) ?? failure}`);
  }
  opened = { id, url: `${url}` };
  process.debugPort = Number(/:(\d+)\/[^/]*$/.exec(`${url}`)?.[1]);
  listen(id, receiveAll);
  events.mail = receiveAll;
  attach();
  require('internal/inspector/console').watchConsole();
  if (!isExitWatched) require('internal/inspector/ending').atExit.push(waitForDisconnect);
  isExitWatched = true;
  sayWhere();
}

function close() {
  if (opened === undefined) return;
  closeResource(opened.id);
  opened = undefined;
  for (const client of remotes.values()) client.close();
  remotes.clear();
}

function waitForDebugger() {
  isWaiting = true;
  serveWhile(() => isWaiting);
}

function openFromFlags() {
  const { host, port } = defaultAddress();
  try {
    if ((port > 0 && port < 1024) || port > 65535) throw new Error('the port must be 0 or in range 1024 to 65535.');
    open(host, port);
  } catch (error) {
    say(`minirt: --inspect: ${/** @type {Error} */ (error).message}`);
    internalBinding('process').exit(USAGE_ERROR);
  }
  if (opened === undefined || !(getFlag('inspect-brk') || getFlag('inspect-wait'))) return;
  waitForDebugger();
  if (getFlag('inspect-brk')) require('internal/inspector/debugger').breakOnStart();
}

module.exports = {
  close,
  defaultAddress,
  isWaiting: () => isWaiting,
  open,
  openFromFlags,
  serveWhile,
  stopWaiting() {
    isWaiting = false;
  },
  url: () => opened?.url,
  waitForDebugger,
};
