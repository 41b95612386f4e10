const a = { name: 'a' };
const b = { name: 'b', a, list: [a] };
a.b = b;
a.self = a;
b.list.push(b.list, new Set([b]), new Map([[a, b]]));
console.log(a);
console.dir(b, { depth: null });
