const { subtle } = crypto;
const bytes = (text) => new TextEncoder().encode(text);

const password = await subtle.importKey('raw', bytes('password'), 'PBKDF2', false, ['deriveKey']);
const derivation = { name: 'PBKDF2', hash: 'SHA-256', salt: bytes('salt'), iterations: 10 };
const key = await subtle.deriveKey(derivation, password, { name: 'AES-GCM', length: 128 }, true, [
  'encrypt',
  'decrypt',
]);
const { k, alg } = await subtle.exportKey('jwk', key);
console.log(key.algorithm, k, alg);
const cipher = { name: 'AES-GCM', iv: bytes('twelve bytes') };
const sealed = await subtle.encrypt(cipher, key, bytes('text'));
console.log(sealed, new TextDecoder().decode(await subtle.decrypt(cipher, key, sealed)));
await subtle.decrypt(cipher, key, sealed.slice(1)).catch((error) => console.log(error.name));
await subtle.exportKey('raw', password).catch((error) => console.log(error.name));
