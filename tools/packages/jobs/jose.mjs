import { EncryptJWT, generateKeyPair, jwtDecrypt, jwtVerify, SignJWT } from 'jose';

const { publicKey, privateKey } = await generateKeyPair('ES256');
const signed = await new SignJWT({ role: 'é' }).setProtectedHeader({ alg: 'ES256' }).sign(privateKey);
const secret = new Uint8Array(32);
const sealed = await new EncryptJWT({ n: 1 }).setProtectedHeader({ alg: 'A256KW', enc: 'A256GCM' }).encrypt(secret);
console.log((await jwtVerify(signed, publicKey)).payload, (await jwtDecrypt(sealed, secret)).payload);
