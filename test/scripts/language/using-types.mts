const open = <T,>(name: T): Disposable & AsyncDisposable => ({
  [Symbol.dispose]: () => console.log('dispose', name),
  [Symbol.asyncDispose]: async () => console.log('async dispose', name),
});
using first: Disposable = open<string>('first');
await using second: AsyncDisposable = open(2) as AsyncDisposable;
for (using item of [open(3)]) console.log('item');
