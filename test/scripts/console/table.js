console.table([{ a: 1, b: 'x' }, { a: [1, 2], c: { d: 1 } }, 3]);
console.table({ 語: { a: 1, b: 2 } }, ['b']);
console.table(new Map([['k', 1]]));
console.table(new Set([true]));
console.table('no table');
