const fs = require('node:fs');
require('./fixtures/scratch.js');

const stream = new fs.Utf8Stream({ dest: 'logs/app.log', mkdir: true, sync: true, minLength: 8, maxLength: 16 });
const show = (label) => console.log(label, [fs.readFileSync('logs/app.log', 'utf8')]);
stream.on('drop', (data) => console.log('drop', data));
stream.write('é1 ');
show('held');
stream.write('more than sixteen characters');
stream.write('😀 enough ');
show('written');
stream.write('2');
stream.flushSync();
show('flushed');
stream.write('3');
stream.on('finish', () => show('finish')).on('close', () => console.log('close'));
stream.end();
try {
  stream.write('late');
} catch (error) {
  console.log(error.code);
}
