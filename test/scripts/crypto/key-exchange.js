const crypto = require('node:crypto');

const [one, other] = [1, 2].map((byte) => crypto.createECDH('prime256v1').setPrivateKey(Buffer.alloc(32, byte)));
console.log(one.getPublicKey('hex', 'compressed'));
console.log(one.computeSecret(other.getPublicKey(), null, 'hex'), other.computeSecret(one.getPublicKey(), null, 'hex'));
try {
  one.computeSecret(Buffer.alloc(65, 4));
} catch (error) {
  console.log(error.code);
}
