const crypto = require('node:crypto');

const bytesOf = (megabytes) => Buffer.alloc(megabytes << 20, 'some bytes');

module.exports = {
  'SHA-256 (MB)': { size: 10, setUp: bytesOf, run: (_, bytes) => crypto.createHash('sha256').update(bytes).digest() },
  'AES-256-GCM (MB)': {
    size: 10,
    setUp: bytesOf,
    run(_, bytes) {
      const cipher = crypto.createCipheriv('aes-256-gcm', Buffer.alloc(32), Buffer.alloc(12));
      return cipher.update(bytes).length + cipher.final().length;
    },
  },
  'HMACs of short texts': {
    size: 4000,
    run(count) {
      for (let index = 0; index < count; index++)
        crypto.createHmac('sha256', 'key').update(`text ${index}`).digest('hex');
    },
  },
  'UUIDs and random bytes': {
    size: 5000,
    run(count) {
      for (let index = 0; index < count; index++) crypto.randomBytes(crypto.randomUUID().length);
    },
  },
  'Ed25519 signatures, made and verified': {
    size: 200,
    setUp: () => crypto.generateKeyPairSync('ed25519'),
    run(count, { publicKey, privateKey }) {
      for (let index = 0; index < count; index++) {
        const message = Buffer.from(`message ${index}`);
        crypto.verify(null, message, publicKey, crypto.sign(null, message, privateKey));
      }
    },
  },
  'Web Crypto encryptions of short texts': {
    size: 500,
    setUp: () => crypto.subtle.generateKey({ name: 'AES-GCM', length: 256 }, false, ['encrypt']),
    async run(count, key) {
      for (let index = 0; index < count; index++)
        await crypto.subtle.encrypt(
          { name: 'AES-GCM', iv: Buffer.alloc(12, index) },
          key,
          Buffer.from(`text ${index}`),
        );
    },
  },
};
