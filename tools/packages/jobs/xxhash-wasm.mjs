import xxhash from 'xxhash-wasm';

const { h32, h64ToString, create64 } = await xxhash();
console.log(h32('text'), h64ToString('é'.repeat(200_000)), create64(7n).update('a').update(Buffer.from('b')).digest());
