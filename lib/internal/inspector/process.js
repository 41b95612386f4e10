// The protocol's NodeRuntime domain.

const { isWaiting } = require('internal/inspector/port');

/** @type {Record<string, import('./client').Command>} */
const commands = {
  enable: (_, client) => void (isWaiting() && client.notify('NodeRuntime.waitingForDebugger')),
  disable() {},
  notifyWhenWaitingForDisconnect({ enabled }, client) {
    if (enabled) client.enabled.add('NodeRuntime');
    else client.enabled.delete('NodeRuntime');
  },
};

module.exports = { commands, events: 'waitingForDebugger waitingForDisconnect' };
