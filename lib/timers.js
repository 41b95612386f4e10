const { defineLazy } = require('internal/lazy');
const { clearImmediate, setImmediate } = require('internal/loop/immediates');
const { clearInterval, clearTimeout, setInterval, setTimeout } = require('internal/loop/timers');

module.exports = { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval };
defineLazy(module.exports, 'promises', () => require('timers/promises'));
