import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import { folderOf } from './folders.js';

inBothModes('sandbox.fs', ({ open }) => {
  test('shares its files with the guest', async () => {
    const box = await open({ cwd: '/app' });
    await box.fs.writeFile('in/put é.txt', '\ufeffone\r\n');
    await box.eval(`require('fs').copyFileSync('/app/in/put é.txt', '/tmp/out')`);
    expect(await box.fs.readFile('/tmp/out', 'utf8')).toBe('\ufeffone\r\n');
    await box.fs.mkdir('in/a/b');
    expect(await box.fs.readdir('in')).toEqual(['a', 'put é.txt']);
    await box.fs.rm('in');
    await expect(box.fs.stat('in')).rejects.toMatchObject({ code: 'ENOENT' });
  });

  test('keeps no hold on the bytes that it is given or gives', async () => {
    const box = await open();
    const bytes = Uint8Array.of(1, 2, 3);
    await box.fs.writeFile('/tmp/f', bytes.subarray(1));
    bytes.fill(0);
    (await box.fs.readFile('/tmp/f')).fill(0);
    expect([...(await box.fs.readFile('/tmp/f'))]).toEqual([2, 3]);
  });

  test('gives times in milliseconds', async () => {
    const from = folderOf({ real: 'abc' });
    utimesSync(join(from, 'real'), 1, 1_600_000_000.5);
    const box = await open({ mounts: { '/m': { from } }, files: { '/own': 'abc' } });
    await box.eval(`require('fs').utimesSync('/own', 1, 1_600_000_000.5)`);
    for (const path of ['/m/real', '/own'])
      expect(await box.fs.stat(path)).toEqual({ type: 'file', size: 3, mtimeMs: 1_600_000_000_500 });
    expect((await box.fs.stat('/m')).type).toBe('directory');
  });

  test('refuses a path with a NUL', async () => {
    const box = await open();
    await expect(box.fs.writeFile('/tmp/a\0b', '')).rejects.toMatchObject({ code: 'ERR_INVALID_ARG_VALUE' });
    expect(await box.fs.readdir('/tmp')).toEqual([]);
  });
});
