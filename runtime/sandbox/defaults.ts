/** Most sandboxes leave most of their configuration alone. Those parts are shared, and are not posted to a worker. */
import { DEFAULT_LIMITS } from '../core/limits.ts';
import { NO_GRANTS } from '../policy/grants.ts';
import type { Config } from './protocol.ts';

function deeplyFrozen<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(deeplyFrozen);
  return Object.freeze(value);
}

export const DEFAULT_CONFIG: Config = deeplyFrozen({
  launch: { argv: ['/usr/bin/minirt', '[eval]'], execArgv: [], env: {}, cwd: '/app', timeZone: 'UTC', flags: {} },
  grants: { ...NO_GRANTS, net: [], workers: true },
  limits: { ...DEFAULT_LIMITS },
  files: {},
  mounts: {},
  stdin: '',
  saved: undefined,
  collect: undefined,
  profile: false,
  durable: undefined,
  has: { listener: false, trace: false, denials: false, fetch: false, lookup: false },
});

export function withoutDefaults(config: Config): Partial<Config> {
  const changes: Record<string, unknown> = {};
  let key: keyof Config;
  for (key in config) if (config[key] !== DEFAULT_CONFIG[key]) changes[key] = config[key];
  return changes;
}
