const { env } = process;
Object.assign(env, { MINIRT_A: 1, MINIRT_B: undefined, MINIRT_C: { toString: () => 'text' }, '': 'dropped' });
console.log([env.MINIRT_A, env.MINIRT_B, env.MINIRT_C, env['']]);
console.log(delete env.MINIRT_A, 'MINIRT_A' in env, Object.keys(env).includes('MINIRT_B'));
for (const change of [() => (env.MINIRT_D = Symbol()), () => Object.defineProperty(env, 'MINIRT_D', { get() {} })]) {
  try {
    change();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
for (const name of Object.keys(env)) if (name !== 'MINIRT_C') delete env[name];
console.log(env, JSON.stringify(env), structuredClone(env));
