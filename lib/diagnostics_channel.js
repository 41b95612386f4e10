const { Channel, channel, findChannel } = require('internal/diagnostics/channel');

module.exports = {
  channel,
  hasSubscribers: (/** @type {string | symbol} */ name) => findChannel(name)?.hasSubscribers ?? false,
  subscribe: (/** @type {string | symbol} */ name, /** @type {Function} */ onMessage) =>
    channel(name).subscribe(onMessage),
  tracingChannel: (/** @type {unknown} */ nameOrChannels) =>
    new (require('internal/diagnostics/tracing').TracingChannel)(nameOrChannels),
  unsubscribe: (/** @type {string | symbol} */ name, /** @type {Function} */ onMessage) =>
    channel(name).unsubscribe(onMessage),
  Channel,
};
