import { once } from 'node:events';
import zlib from 'node:zlib';

const gzip = zlib.createGzip();
const gunzip = gzip.pipe(zlib.createGunzip()).setEncoding('utf8');
for (const message of ['first', 'second']) {
  gzip.write(message);
  gzip.flush();
  console.log(await once(gunzip, 'data'));
}
gzip.end();
await once(gunzip, 'close');
console.log(gzip.bytesWritten);
console.log(`${zlib.unzipSync(Buffer.concat([zlib.gzipSync('two '), zlib.gzipSync('members')]))}`);
