const { StringDecoder } = require('node:string_decoder');
const attempt = require('../util/fixtures/attempt');

const bytewise = (bytes, decode) => Array.from(bytes, (byte) => decode(Buffer.of(byte)));
for (const encoding of ['utf8', 'utf16le', 'base64']) {
  const decoder = new StringDecoder(encoding);
  console.log(
    bytewise(Buffer.from('a€😀€').subarray(0, -1), (piece) => decoder.write(piece)),
    [decoder.end()],
  );
}
for (const label of ['utf-8', 'utf-16le', 'shift_jis']) {
  const decoder = new TextDecoder(label);
  console.log(
    decoder.encoding,
    bytewise([0xef, 0xbb, 0xbf, 0xe3, 0x81, 0x82], (piece) => decoder.decode(piece, { stream: true })).join(''),
  );
}
attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(0xff)));
console.log(new TextEncoder().encodeInto('a😀', new Uint8Array(4)));
