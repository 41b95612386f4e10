const { Readable } = require('node:stream');
const iconv = require('iconv-lite');

for (const [encoding, text] of Object.entries({
  shift_jis: '日本語',
  win1251: 'Привет',
  gb18030: '中文😀',
  utf7: 'é!',
})) {
  const bytes = iconv.encode(text, encoding);
  console.log(bytes, iconv.decode(bytes, encoding));
}
Readable.from([Buffer.of(0x93), Buffer.of(0xfa)])
  .pipe(iconv.decodeStream('shift_jis'))
  .on('data', console.log);
