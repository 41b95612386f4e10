process.stdout.write('text\n');
process.stdout.write(Buffer.from('bytes\n'));
process.stdout.write('6865780a', 'hex', () => console.log('called back'));
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, `patched ${text}`);
console.log(process.stdout.fd, process.stderr.fd, process.stdout.isTTY, require('tty').isatty(1));
