import manifest from '../../package.json' with { type: 'json' };

/** Build-time switches. js2c replaces `BUILD.name` in `lib` with the value, and `process.config.variables` lists them. */
export const BUILD = {
  minirtVersion: manifest.version,
  /** The release whose behaviour minirt follows. */
  nodeVersion: '24.12.0',
  sqliteVersion: manifest.devDependencies['@sqlite.org/sqlite-wasm'].replace(/-.*/, ''),
  quickjsVersion: '2025-09-13',
};
