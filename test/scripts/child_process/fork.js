const { fork } = require('child_process');
async function talk(serialization, message) {
  const child = fork('fixtures/echo.js', [serialization], { serialization });
  child.send(message);
  child.on('message', (reply) => {
    console.log(reply);
    child.disconnect();
  });
  console.log(await require('events').once(child, 'exit'), child.connected);
}
talk('json', { when: new Date(0), skipped: undefined }).then(() => talk('advanced', new Map([[1n, Buffer.from('a')]])));
