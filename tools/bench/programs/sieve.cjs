const isComposite = new Uint8Array(1_500_000);
let primes = 0;
for (let n = 2; n < isComposite.length; n++) {
  if (isComposite[n]) continue;
  primes++;
  for (let multiple = n * 2; multiple < isComposite.length; multiple += n) isComposite[multiple] = 1;
}
module.exports = primes;
