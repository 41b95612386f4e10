const EventEmitter = require('node:events');

const emitter = new EventEmitter();
const say = (word) => () => console.log(word);
const removed = say('removed while emitting, but still called once');
emitter.on('removeListener', (name) => console.log('removeListener', name));
emitter.on('tick', () => emitter.off('tick', removed).on('tick', say('added while emitting')));
emitter.on('tick', removed).prependOnceListener('tick', say('first, once'));
console.log(emitter.emit('tick'), emitter.emit('tick'), emitter.emit('other'));
console.log(emitter.eventNames(), emitter.listenerCount('tick'));
