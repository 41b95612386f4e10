// The same records in every engine.

const WORDS = 'amber birch cedar delta ember fjord grove harbor island juniper kelp lagoon meadow'.split(' ');

export function seeded() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function records(count) {
  const random = seeded();
  const word = () => WORDS[Math.floor(random() * WORDS.length)];
  return Array.from({ length: count }, (_, id) => ({
    id,
    name: `${word()} ${word()}`,
    email: `${word()}.${id}${random() < 0.02 ? '' : '@'}${word()}.example`,
    note: random() < 0.2 ? `"${word()}" & <${word()}>, ${word()}` : `${word()} ${word()} ${word()}`,
    price: Math.floor(random() * 100_000) / 100,
    active: random() < 0.5,
    tags: Array.from({ length: id % 4 }, word),
  }));
}
