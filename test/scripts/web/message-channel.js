const { receiveMessageOnPort } = require('node:worker_threads');

const { port1, port2 } = new MessageChannel();
const inner = new MessageChannel();
port1.postMessage('taken at once');
console.log(receiveMessageOnPort(port2), receiveMessageOnPort(port2));

port2.onmessage = ({ data, ports }) => {
  console.log(data.list, ports.length, data.port === ports[0]);
  data.port.postMessage('through the moved port');
};
inner.port2.once('message', (text) => {
  console.log(text);
  port1.close();
});
port2.on('close', () => console.log('closed'));
const list = [1];
port1.postMessage({ list, port: inner.port1 }, [inner.port1]);
list.push(2);
