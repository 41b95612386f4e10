// `process.permission`, which is there only under `--permission`.

const { getFlag } = require('internal/process/start');
const { validateString } = require('internal/validators');

const { mayUse } = internalBinding('process');

/** @param {'read' | 'write'} use @param {string | undefined} path all paths, if there is none */
const mayUseFiles = (use, path) => (path ? mayUse(path, use) : (getFlag(`allow-fs-${use}`) ?? []).includes('*'));

/** @type {Record<string, (reference: string | undefined) => boolean>} */
const SCOPES = {
  fs: (path) => mayUseFiles('read', path) && mayUseFiles('write', path),
  'fs.read': (path) => mayUseFiles('read', path),
  'fs.write': (path) => mayUseFiles('write', path),
  child: () => getFlag('allow-child-process') === true,
  addon: () => getFlag('allow-addons') === true,
  worker: () => getFlag('allow-worker') === true,
  inspector: () => getFlag('allow-inspector') === true,
  net: () => (getFlag('allow-net') ?? []).includes('*'),
  env: () => (getFlag('allow-env') ?? []).includes('*'),
};

/** @param {string} scope @param {unknown} [reference] */
function has(scope, reference) {
  validateString(scope, 'scope');
  const path = reference instanceof Uint8Array ? `${reference}` : (reference ?? undefined);
  if (path !== undefined) validateString(path, 'reference');
  return Object.hasOwn(SCOPES, scope) && SCOPES[scope](path);
}

module.exports = { permissionApi: () => (getFlag('permission') ? Object.freeze({ has }) : undefined) };
