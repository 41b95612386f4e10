// What `dns` and `dns/promises` have in common.

const { getDefaultResultOrder, setDefaultResultOrder } = require('internal/dns/lookup');
const { defineLazy } = require('internal/lazy');

const ERROR_NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;
const RECORD_KINDS = ['', ...'4 6 Any Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt'.split(' ')];
const OF_RESOLVERS = [
  'Resolver',
  'getServers',
  'setServers',
  'reverse',
  ...RECORD_KINDS.map((kind) => `resolve${kind}`),
];

const SHARED = {
  getDefaultResultOrder,
  setDefaultResultOrder,
  ...Object.fromEntries(ERROR_NAMES.split(/\s+/).map((name) => [name, `E${name}`])),
  EOF: 'EOF',
};

/** Every connection by name loads `dns`, and few programs query. @param {object} target @param {'withCallbacks' | 'withPromises'} form */
function addShared(target, form) {
  Object.assign(target, SHARED);
  for (const name of OF_RESOLVERS) defineLazy(target, name, () => require('internal/dns/resolver')[form][name]);
}

module.exports = { addShared };
