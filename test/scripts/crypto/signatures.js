const crypto = require('node:crypto');

const message = Buffer.from('message');
for (const [type, options, hash] of [
  ['rsa', { modulusLength: 1024 }, 'sha256'],
  ['ec', { namedCurve: 'P-384' }, 'sha384'],
  ['ed25519', {}, null],
]) {
  const { publicKey, privateKey } = crypto.generateKeyPairSync(type, options);
  const key = privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'p' });
  const signature = crypto.sign(hash, message, { key, passphrase: 'p', dsaEncoding: 'ieee-p1363' });
  const checker = { key: publicKey.export({ format: 'jwk' }), format: 'jwk', dsaEncoding: 'ieee-p1363' };
  console.log(publicKey.asymmetricKeyDetails, signature.length, crypto.createPublicKey(privateKey).equals(publicKey));
  console.log(crypto.verify(hash, message, checker, signature), crypto.verify(hash, signature, checker, signature));
}
