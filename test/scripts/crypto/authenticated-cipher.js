const crypto = require('node:crypto');

const args = ['aes-256-gcm', Buffer.alloc(32, 1), Buffer.alloc(12, 2)];
const cipher = crypto.createCipheriv(...args).setAAD(Buffer.from('header'));
const sealed = cipher.update('sécret', 'utf8', 'base64') + cipher.final('base64');
console.log(sealed, cipher.getAuthTag());
for (const header of ['header', 'forged']) {
  const decipher = crypto
    .createDecipheriv(...args)
    .setAAD(Buffer.from(header))
    .setAuthTag(cipher.getAuthTag());
  try {
    console.log(decipher.update(sealed, 'base64', 'utf8') + decipher.final('utf8'));
  } catch (error) {
    console.log(error.message);
  }
}
