Promise.resolve().then(() => console.log('promise'));
queueMicrotask(() => console.log('microtask'));
process.nextTick(() => console.log('tick'));
process.nextTick((a, b) => console.log('tick with', a, b), 1, 2);
console.log('main');
