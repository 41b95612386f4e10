const stack = new DisposableStack();
stack.use({ [Symbol.dispose]: () => console.log('used') });
stack.adopt('adopted', console.log);
for (const message of ['second', 'first'])
  stack.defer(() => {
    throw new Error(message);
  });
try {
  stack.dispose();
} catch (error) {
  console.log(error.name, error.error.message, error.suppressed.message, stack.disposed);
}
const later = new AsyncDisposableStack();
later.use({ [Symbol.asyncDispose]: async () => console.log('awaited') });
later.disposeAsync().then(() => console.log(typeof [].values()[Symbol.dispose]));
