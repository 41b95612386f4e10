// What Node's language has and this engine's lacks. Only what cannot wait for its first use is defined here.

for (const name of ['dispose', 'asyncDispose'])
  Object.defineProperty(Symbol, name, { value: Symbol(`Symbol.${name}`) });
