import dgram from 'node:dgram';
import dns from 'node:dns';
import { once } from 'node:events';

const A = 1;
const MX = 15;
const TXT = 16;
const RECORDS = { [A]: [192, 0, 2, 7], [MX]: [0, 10, 0xc0, 12], [TXT]: [2, 104, 105] };

const server = dgram.createSocket('udp4').on('message', (query, from) => {
  const end = query.indexOf(0, 12) + 5;
  const name = query.toString('latin1', 12, end).toLowerCase();
  if (name.includes('silent')) return;
  const type = query.readUInt16BE(end - 4);
  const data = name.includes('missing') ? undefined : RECORDS[type];
  const flags = [0x81, name.includes('missing') ? 0x83 : 0x80, 0, 1, 0, data ? 1 : 0, 0, 0, 0, 0];
  const answer = data ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, data.length, ...data] : [];
  server.send(
    Buffer.from([query[0], query[1], ...flags, ...query.subarray(12, end), ...answer]),
    from.port,
    from.address,
  );
});
await once(server.bind(0, '127.0.0.1'), 'listening');
const servers = [`127.0.0.1:${server.address().port}`];

const show = (promise) => promise.then(console.log, (error) => console.log(error.message, { ...error }));
const resolver = new dns.promises.Resolver({ tries: 1 });
resolver.setServers(['::1', '[::1]:53', '127.0.0.1:53', '[::1]:54'].slice(1));
console.log(resolver.getServers());
resolver.setServers(servers);
await show(resolver.resolve4('a.test', { ttl: true }));
await show(resolver.resolve('b.test'));
await show(resolver.resolve('c.test', 'TXT'));
await show(resolver.resolve6('d.test'));
await show(resolver.resolveMx('missing.test'));
await show(resolver.resolveMx('e.test').then(([{ exchange, priority }]) => [exchange.toLowerCase(), priority]));
const waiting = resolver.resolve4('silent.test');
resolver.cancel();
await show(waiting);

dns.setServers(servers);
await new Promise((resolve) => dns.resolveTxt('f.test', (...outcome) => resolve(console.log(outcome))));
for (const mistake of [
  () => dns.resolve('a.test', 'NONE', () => {}),
  () => dns.resolve4('a.test'),
  () => dns.resolve4(1, () => {}),
  () => dns.reverse('a.test', () => {}),
  () => dns.setServers(['a.test']),
  () => new dns.Resolver({ tries: 0 }),
]) {
  try {
    mistake();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
server.close();
