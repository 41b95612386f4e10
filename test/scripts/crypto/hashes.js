const crypto = require('node:crypto');

for (const name of ['md5', 'sha1', 'sha256', 'sha3-256']) console.log(crypto.hash(name, 'é😀', 'base64url'));
const hash = crypto
  .createHash('sha256')
  .update('ab', 'hex')
  .update(new Uint16Array([1, 2]));
console.log(hash.copy().update('more').digest('hex'), hash.digest());
console.log(crypto.createHash('shake128', { outputLength: 5 }).digest('hex'));
console.log(crypto.createHmac('sha1', crypto.createSecretKey('key', 'utf8')).update('text').digest('base64'));
try {
  hash.digest();
} catch (error) {
  console.log(`${error}`);
}
