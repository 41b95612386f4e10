const { defineLazy } = require('internal/lazy');
const core = require('internal/webstreams/core');

/** @type {any} */
const { isDisturbed: _, ...web } = core;
for (const name of ['TextEncoderStream', 'TextDecoderStream']) {
  defineLazy(web, name, () => /** @type {any} */ (require('internal/webstreams/text'))[name]);
}
for (const name of ['CompressionStream', 'DecompressionStream']) {
  defineLazy(web, name, () => /** @type {any} */ (require('internal/webstreams/compression'))[name]);
}

module.exports = web;
