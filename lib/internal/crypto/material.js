// What a key or a certificate consists of: bytes in the guest, which the host reads anew for each use.

/** @typedef {{ $minirt: 'secret' | 'public' | 'private' | 'certificate', content: NodeBuffer }} Material */

/** For each KeyObject, CryptoKey and X509Certificate. @type {WeakMap<object, Material>} */
const materials = new WeakMap();

module.exports = { materials };
