const crypto = require('node:crypto');

console.log(crypto.pbkdf2Sync('password', 'salt', 10, 16, 'sha256'));
console.log(crypto.hkdfSync('sha256', 'key', 'salt', 'info', 8));
crypto.scrypt('password', 'salt', 16, { cost: 16 }, (error, key) => console.log(error, key));
try {
  crypto.scryptSync('password', 'salt', 16, { cost: 16, N: 16 });
} catch (error) {
  console.log(`${error}`);
}
