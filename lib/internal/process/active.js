// What keeps the event loop alive, as `process` shows it.

const { activeImmediates } = require('internal/loop/immediates');
const { activeRequests } = require('internal/loop/requests');
const { activeHandles } = require('internal/loop/resources');
const { activeTimers } = require('internal/loop/timers');

/** @param {string} type @param {number} count @returns {string[]} */
const times = (type, count) => new Array(count).fill(type);

function getActiveResourcesInfo() {
  return [
    ...times('FSReqCallback', activeRequests().length),
    ...activeHandles().map(({ type }) => type),
    ...times('Timeout', activeTimers()),
    ...times('Immediate', activeImmediates()),
  ];
}

/** @param {'ref' | 'unref'} method @returns {(target: Options) => void} */
const calling = (method) => (target) => {
  const callee = target?.[Symbol.for(`nodejs.${method}`)] ?? target?.[method];
  if (typeof callee === 'function') Reflect.apply(callee, target, []);
};

module.exports = {
  _getActiveHandles: () => activeHandles().map(({ owner }) => owner),
  _getActiveRequests: () => activeRequests().map(() => ({})),
  getActiveResourcesInfo,
  ref: calling('ref'),
  unref: calling('unref'),
};
