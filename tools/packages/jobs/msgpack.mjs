import { decode, encode } from '@msgpack/msgpack';

const rows = Array.from({ length: 5000 }, (_, id) => ({ id, share: id / 3, name: `€${id}`, at: new Date(id * 1e9) }));
const bytes = encode(rows);
console.log(bytes.length, decode(bytes).at(-1));
