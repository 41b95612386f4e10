const controller = new AbortController();
const either = AbortSignal.any([controller.signal, AbortSignal.timeout(60_000)]);
either.onabort = (event) => console.log('either', event.isTrusted, either.reason.name, either.reason.code);
controller.signal.addEventListener('abort', () => console.log('source', either.aborted));
console.log(controller);
controller.abort();
controller.abort('again');
console.log(either.reason.message, AbortSignal.abort(0).reason);

const keeper = setInterval(() => {}, 1000);
const timeout = AbortSignal.timeout(1);
timeout.onabort = () => {
  console.log(timeout.reason.name, timeout.reason.message);
  clearInterval(keeper);
};
