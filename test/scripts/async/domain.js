const domain = require('node:domain');
const EventEmitter = require('node:events');
const fs = require('node:fs');

const request = domain.create();
request.on('error', (error) => console.log(error.code ?? error.message, error.domainThrown, error.domain === request));
request.run(() => {
  const emitter = new EventEmitter();
  setTimeout(() => {
    console.log(process.domain === request);
    emitter.emit('error', new Error('emitted'));
    fs.readFile('/absent/file', request.intercept(console.log));
    throw new Error('thrown');
  });
});
console.log(Boolean(process.domain));
