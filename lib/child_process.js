// Many programs require this module and never start a child, so each part loads when it is first used.

const { defineLazy } = require('internal/lazy');

const PARTS = {
  child: ['ChildProcess'],
  exec: ['exec', 'execFile'],
  spawn: ['fork', 'spawn'],
  sync: ['execFileSync', 'execSync', 'spawnSync'],
};

for (const [id, names] of Object.entries(PARTS)) {
  for (const name of names) defineLazy(module.exports, name, () => require(`internal/child_process/${id}`)[name]);
}
