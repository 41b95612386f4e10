const controller = new AbortController();
const signal = new Proxy(controller.signal, {});
const either = AbortSignal.any([signal]);
signal.addEventListener('abort', () => console.log('heard', signal.aborted, signal.reason));
signal.throwIfAborted();
controller.abort('why');
console.log(either.reason);
