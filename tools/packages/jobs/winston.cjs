const { createLogger, format, transports } = require('winston');

// A stack would show each runtime's own loader.
Error.stackTraceLimit = 0;
const logger = createLogger({
  format: format.combine(format.errors(), format.splat(), format.json()),
  defaultMeta: { service: 'shop' },
  transports: [new transports.Console()],
});
logger.info('order %d of %s', 7, 'tea');
logger.debug('hidden');
logger.child({ request: 1 }).error(new Error('no stock'));
logger.end();
