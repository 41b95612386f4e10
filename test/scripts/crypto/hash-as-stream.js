const crypto = require('node:crypto');

require('node:stream')
  .Readable.from(['one', Buffer.alloc(100_000, 2)])
  .pipe(crypto.createHash('sha512'))
  .setEncoding('hex')
  .on('data', console.log);
