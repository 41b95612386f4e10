// Questions from one thread to another. They go along the tree of workers, by the ports between parents and children.

const { codedError } = require('internal/errors');
const { clearTimeout, setTimeout } = require('internal/loop/timers');
const { MessageChannel } = require('internal/messaging');
const { validateNumber } = require('internal/validators');
const { thread } = require('internal/worker/state');

/** @typedef {import('internal/worker/state').Port} Port */
/** @typedef {{ to: number, from: number, topic: keyof typeof ANSWERS, value: unknown, moving: object[], reply: Port }} Question */
/** @typedef {['question', Question] | ['below', number, boolean]} Relayed */

/** The port that leads to each thread below this one. @type {Map<number, Port>} */
const routes = new Map();
/** @type {Port | undefined} */
let parent;

const ANSWERS = {
  /** @param {Question} question */
  message({ value, from }) {
    try {
      return process.emit('workerMessage', value, from) ? 'delivered' : undefined;
    } catch {
      return 'errored';
    }
  },
  cpuUsage: () => process.threadCpuUsage(),
  heapStatistics: () => /** @type {Callback} */ (require('v8').getHeapStatistics)(),
};

/** A question that nobody answers closes its port. @param {Question} question */
function forward(question) {
  const { to, topic, moving, reply } = question;
  const next = to === thread.threadId ? undefined : (routes.get(to) ?? parent);
  if (next !== undefined) return next.postMessage(['question', question], [reply, ...moving]);
  if (to === thread.threadId) reply.postMessage(ANSWERS[topic](question));
  reply.close();
}

/** @param {number} threadId @param {Port | undefined} port none, once the thread has ended */
function setRoute(threadId, port) {
  if (port === undefined) routes.delete(threadId);
  else routes.set(threadId, port);
  parent?.postMessage(['below', threadId, port !== undefined]);
}

/** @param {Relayed} message @param {Port} port that it came by */
function relay(message, port) {
  if (message[0] === 'question') forward(message[1]);
  else setRoute(message[1], message[2] ? port : undefined);
}

/**
 * @param {number} to
 * @param {Question['topic']} topic
 * @param {{ value?: unknown, moving?: object[], timeout?: number }} [details]
 * @returns {Promise<unknown>} undefined if there is no such thread
 */
function ask(to, topic, { value, moving = [], timeout } = {}) {
  const { port1, port2: reply } = new MessageChannel();
  forward({ to, from: thread.threadId, topic, value, moving, reply });
  return new Promise((resolve) => {
    /** @param {unknown} [answer] */
    const finish = (answer) => {
      clearTimeout(timer);
      port1.close();
      resolve(answer);
    };
    const timer = timeout === undefined ? undefined : setTimeout(finish, timeout, 'timeout');
    port1.on('message', finish).on('close', () => finish());
  });
}

/** @param {number} threadId @param {unknown} value @param {object[] | number} [transferList] @param {number} [timeout] */
async function postMessageToThread(threadId, value, transferList, timeout) {
  const [moving, ms] = typeof transferList === 'number' ? [[], timeout ?? transferList] : [transferList, timeout];
  /** @param {string} reason @param {string} message */
  const failure = (reason, message) => codedError(Error, `ERR_WORKER_MESSAGING_${reason}`, message);
  if (ms !== undefined) validateNumber(ms, 'timeout', 0);
  if (threadId === thread.threadId) throw failure('SAME_THREAD', 'Cannot sent a message to the same thread');
  const answer = await ask(threadId, 'message', { value, moving, timeout: ms });
  if (answer === 'timeout') throw failure('TIMEOUT', 'Sending a message to another thread timed out');
  if (answer === 'errored')
    throw failure('ERRORED', 'The destination thread threw an error while processing the message');
  if (answer === undefined) throw failure('FAILED', 'Cannot find the destination thread or listener');
}

module.exports = {
  ask,
  postMessageToThread,
  relay,
  /** @param {Port} port */
  setParent(port) {
    parent = port;
  },
  setRoute,
};
