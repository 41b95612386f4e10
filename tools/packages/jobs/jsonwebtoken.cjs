const { generateKeyPairSync } = require('node:crypto');
const jwt = require('jsonwebtoken');

const claims = { sub: 'a', iat: 1_700_000_000 };
const token = jwt.sign(claims, 'secret', { expiresIn: '1h' });
jwt.verify(token, 'secret', (error) => console.log(token, error.name, error.expiredAt));
const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
console.log(
  jwt.verify(jwt.sign(claims, privateKey, { algorithm: 'ES256' }), publicKey.export({ type: 'spki', format: 'pem' })),
);
