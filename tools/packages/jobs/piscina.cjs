const Piscina = require('piscina');

function countPrimes({ below, tally }) {
  const sieve = new Uint8Array(below);
  let count = 0;
  for (let n = 2; n < below; n++) {
    if (sieve[n]) continue;
    count++;
    for (let multiple = n * n; multiple < below; multiple += n) sieve[multiple] = 1;
  }
  if (count === 0) throw new RangeError(`no prime is below ${below}`);
  Atomics.add(tally, 0, count);
  return count;
}

async function main() {
  const pool = new Piscina({ filename: __filename });
  const tally = new Int32Array(new SharedArrayBuffer(4));
  console.log(await Promise.all([1e3, 1e4, 1e5, 2e5, 3e5].map((below) => pool.run({ below, tally }))), tally[0]);
  await pool.run({ below: 2, tally }).catch((error) => console.log(`${error}`));
  await pool.destroy();
}

if (Piscina.isWorkerThread) module.exports = countPrimes;
else main();
