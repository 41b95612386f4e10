import { KeyObject, verify } from 'node:crypto';

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const { publicKey, privateKey } = await crypto.subtle.generateKey(algorithm, false, ['sign', 'verify']);
console.log(publicKey.usages, publicKey.extractable, privateKey.usages, privateKey.extractable, privateKey.algorithm);
const message = Buffer.from('message');
const signature = Buffer.from(await crypto.subtle.sign(algorithm, privateKey, message));
console.log(verify('sha256', message, { key: KeyObject.from(publicKey), dsaEncoding: 'ieee-p1363' }, signature));
await crypto.subtle.sign(algorithm, publicKey, message).catch((error) => console.log(error.name));
