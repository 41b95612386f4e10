const { isAscii, isUtf8, transcode } = require('node:buffer');

for (const text of ['plain', 'é\0\ufeff€😀\ud800', 'aGk_-w==', 'c3a9zz']) {
  for (const encoding of ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex']) {
    for (const times of [1, 200]) {
      const bytes = Buffer.from(text.repeat(times), encoding);
      console.log(
        encoding,
        bytes.length,
        bytes.subarray(0, 12),
        JSON.stringify(bytes.toString(encoding).slice(0, 12)),
        isUtf8(bytes),
        isAscii(bytes),
      );
    }
  }
}
console.log(transcode(Buffer.from('é€'), 'utf8', 'latin1'), btoa('é'), atob(' 6Q = = '));
