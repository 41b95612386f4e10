const { tmpdir } = require('node:os');
const fs = require('fs-extra');

(async () => {
  const folder = await fs.mkdtemp(`${tmpdir()}/job-`);
  await fs.outputJson(`${folder}/a/b/data.json`, { ok: true });
  await fs.ensureSymlink(`${folder}/a/b/data.json`, `${folder}/a/link`);
  await fs.copy(`${folder}/a`, `${folder}/copy`, { preserveTimestamps: true, dereference: true });
  await fs.move(`${folder}/copy`, `${folder}/moved/here`);
  console.log(fs.readdirSync(folder, { recursive: true }).sort(), await fs.readJson(`${folder}/moved/here/link`));
  await fs.remove(folder);
  console.log(await fs.pathExists(folder));
})();
