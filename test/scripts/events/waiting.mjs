import { EventEmitter, on, once } from 'node:events';

const emitter = new EventEmitter();
setImmediate(() => emitter.emit('ready', 1, 2));
console.log(await once(emitter, 'ready'));

const items = on(emitter, 'item', { close: ['done'] });
for (const name of ['item', 'item', 'done', 'item']) emitter.emit(name, name);
console.log(await Array.fromAsync(items));

const controller = new AbortController();
const waiting = once(emitter, 'never', { signal: controller.signal });
controller.abort('enough');
await waiting.catch((error) => console.log(error.name, error.code, error.cause));
console.log(emitter.eventNames());
