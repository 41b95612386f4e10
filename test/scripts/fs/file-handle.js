const fs = require('node:fs');
require('./fixtures/scratch.js');

(async () => {
  const handle = await fs.promises.open('file', 'w+');
  console.log(await handle.writev([Buffer.from('one\r\n'), Buffer.from('two\nthree')]));
  console.log(await handle.read({ buffer: Buffer.alloc(4), offset: 1, length: null, position: 5 }));
  await handle.truncate(11);
  for await (const line of handle.readLines({ start: 0 })) console.log([line]);
  await handle.close();
  await handle.stat().catch(({ code, message }) => console.log(handle.fd, code, message));
})();
