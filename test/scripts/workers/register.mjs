import { once } from 'node:events';
import { register } from 'node:module';

const moduleOf = (exports) =>
  `data:text/javascript,${encodeURIComponent(
    Object.entries(exports)
      .map(([name, hook]) => `export const ${name} = ${hook};`)
      .join('\n'),
  )}`;

const { port1, port2 } = new MessageChannel();
register(
  moduleOf({
    initialize: ({ port, answer }) => {
      globalThis.answer = answer;
      port.postMessage('initialised');
    },
    resolve: async (specifier, context, next) => {
      if (specifier === 'forbidden') throw Object.assign(new RangeError('not that'), { code: 'E_FORBIDDEN' });
      return specifier.startsWith('made:') ? { url: specifier, shortCircuit: true } : next(specifier, context);
    },
    load: async (url, context, next) => {
      await new Promise((resolve) => setTimeout(resolve, 1));
      if (url === 'made:badly') return { format: 'module', source: '' };
      if (url !== 'made:up') return next(url, context);
      return { format: 'module', source: `export default [${globalThis.answer}, 'WORD']`, shortCircuit: true };
    },
  }),
  { data: { port: port2, answer: 42 }, transferList: [port2] },
);
register(
  moduleOf({
    load: async (url, context, next) => {
      const loaded = await next(url, context);
      return loaded.format === 'module' ? { ...loaded, source: `${loaded.source}`.replace('WORD', 'chained') } : loaded;
    },
  }),
);

console.log(await once(port1, 'message'));
console.log((await import('made:up')).default, (await import('data:text/javascript,export default "WORD"')).default);
console.log(typeof (await import('node:path')).join, import.meta.resolve('made:up'));
for (const name of ['forbidden', 'made:badly', 'absent'])
  await import(name).catch((error) => console.log(error.name, error.code));
