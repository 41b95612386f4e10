setTimeout(() => console.log('set first, due first'), 20);
for (const end = Date.now() + 60; Date.now() < end; );
const start = performance.now();
setTimeout(() => console.log('waited its time', performance.now() - start >= 9), 10);
