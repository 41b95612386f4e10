const pino = require('pino');

const transport = pino.transport({ target: 'pino/file', options: { destination: 1 } });
const logger = pino({ base: { service: 'shop' }, timestamp: false }, transport);
for (let order = 0; order < 500; order++) logger.child({ order }).info('%d cups of %s', order % 7, 'thé');
logger.debug('hidden');
setTimeout(() => logger.warn({ late: true }, 'closing'), 20);
