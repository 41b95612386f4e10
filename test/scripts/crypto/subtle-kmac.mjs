const { subtle } = crypto;
process.removeAllListeners('warning');

const bytes = (length) => Uint8Array.from({ length }, (_, index) => 0x40 + index);
for (const name of ['KMAC128', 'KMAC256']) {
  const key = await subtle.importKey('raw-secret', bytes(32), name, true, ['sign', 'verify']);
  const algorithm = { name, outputLength: 256, customization: bytes(5) };
  const tag = await subtle.sign(algorithm, key, bytes(200));
  console.log(key.algorithm, Buffer.from(tag).toString('hex'), (await subtle.exportKey('jwk', key)).alg);
  console.log(await subtle.verify(algorithm, key, tag, bytes(200)), await subtle.verify(algorithm, key, tag, bytes(9)));
  console.log((await subtle.generateKey(name, false, ['sign'])).algorithm);
}
