import { argon2id, blake3, createSHA3 } from 'hash-wasm';

const sha3 = (await createSHA3(256)).init();
for (let part = 0; part < 100; part++) sha3.update(`part ${part}`.repeat(100));
const cost = { parallelism: 1, iterations: 2, memorySize: 512, hashLength: 16 };
console.log(sha3.digest(), await blake3('é'), await argon2id({ password: 'secret', salt: 'saltsalt', ...cost }));
