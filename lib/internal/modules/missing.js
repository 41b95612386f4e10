// Stand-ins for Node's modules that minirt lacks. Packages load these just in case, so only using them throws.

const { addRefusals, refusal } = require('internal/refusals');

/** Each module's functions and classes, then after a bar its other members. @type {Record<string, string>} */
const MEMBERS = {
  _tls_common: 'SecureContext createSecureContext translatePeerCertificate',
  _tls_wrap: 'Server TLSSocket connect createServer',
  sea: 'getAsset getAssetAsBlob getAssetKeys getRawAsset',
  trace_events: 'createTracing getEnabledCategories',
  wasi: 'WASI',
};

/** What packages ask before they use such a module, where the answer is true here too. @type {Record<string, object>} */
const ANSWERS = {
  sea: { isSea: () => false },
};

/** @type {Map<string, object>} */
const standIns = new Map();

/** @param {string} id */
function createStandIn(id) {
  if (!Object.hasOwn(MEMBERS, id)) return refusal(`node:${id}`, '');
  return addRefusals({ ...ANSWERS[id] }, id, MEMBERS[id]);
}

/** @param {string} id */
function missingModule(id) {
  if (!standIns.has(id)) standIns.set(id, createStandIn(id));
  return standIns.get(id);
}

module.exports = { missingModule };
