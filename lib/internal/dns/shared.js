// What `dns` and `dns/promises` have in common.

const { getDefaultResultOrder, setDefaultResultOrder } = require('internal/dns/lookup');
const { addRefusals } = require('internal/refusals');

const ERROR_NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;
const RECORD_KINDS = ['', ...'4 6 Any Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt'.split(' ')];

/** These talk to name servers directly, which the network policy has no way to grant. */
const QUERIES = [...RECORD_KINDS.map((kind) => `resolve${kind}`), 'reverse', 'getServers', 'setServers'].join(' ');

/** Packages make a resolver as they load and may never use it, so only its queries throw. */
class Resolver {
  /** No query can be outstanding. */
  cancel() {}
}
addRefusals(Resolver.prototype, 'resolver', `${QUERIES} setLocalAddress`);

module.exports = {
  Resolver,
  getDefaultResultOrder,
  setDefaultResultOrder,
  ...addRefusals({}, 'dns', QUERIES),
  ...Object.fromEntries(ERROR_NAMES.split(/\s+/).map((name) => [name, `E${name}`])),
  EOF: 'EOF',
};
