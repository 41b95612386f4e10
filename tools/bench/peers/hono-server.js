// Serves the benchmark's app on loopback, and tells its parent the port.
import { serve } from '@hono/node-server';
import app from './programs/hono-app.js';

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => process.send(port));
process.on('disconnect', () => process.exit());
