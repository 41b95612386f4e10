const { defineLazy } = require('internal/lazy');
const core = require('internal/webstreams/core');

const { isDisturbed: _, ...web } = core;
for (const name of ['TextEncoderStream', 'TextDecoderStream']) {
  defineLazy(web, name, () => /** @type {Fields} */ (require('internal/webstreams/text'))[name]);
}
for (const name of ['CompressionStream', 'DecompressionStream']) {
  defineLazy(web, name, () => /** @type {Fields} */ (require('internal/webstreams/compression'))[name]);
}

module.exports = web;
