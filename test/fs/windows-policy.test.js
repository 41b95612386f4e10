// The policy with the paths of Windows, over a disk that is made up. So no share or device is ever reached.
import { win32 } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { Kind, OpenFlag } from '../../runtime/files/backend.ts';
import { AllowListPolicy, MountPolicy } from '../../runtime/policy/files.ts';
import { MountTable } from '../../runtime/policy/mount-table.ts';
import { WriteQuota } from '../../runtime/vfs/mounted-backend.ts';
import { WindowsMount } from '../../runtime/vfs/windows-mount.ts';

vi.mock('node:path', async (original) => {
  const { win32 } = await original();
  return { ...win32, win32, resolve: (...paths) => win32.resolve('C:\\proj', ...paths) };
});
vi.mock('../../runtime/platform/node/builtin.ts', () => ({ builtin: () => fakeFs }));

/** A string is a link's target. */
const DISK = {
  'C:\\': Kind.directory,
  'C:\\secret': Kind.file,
  'C:\\top': 'proj\\a.txt',
  'C:\\proj': Kind.directory,
  'C:\\proj\\a.txt': Kind.file,
  'C:\\proj\\Protected Folder': Kind.directory,
  'C:\\proj\\sub': Kind.directory,
  'C:\\proj\\sub\\up': '..\\a.txt',
  'C:\\proj\\junction': 'c:\\PROJ\\sub\\',
  'C:\\proj\\out': 'sub\\..\\..\\secret',
  'C:\\proj\\rooted': '\\secret',
  'C:\\proj\\remote': '\\\\server.invalid\\share\\folder',
  'C:\\proj\\long': '\\\\?\\UNC\\server.invalid\\share',
  'C:\\proj\\chain': 'remote\\deeper',
  '\\\\server.invalid\\share\\': Kind.directory,
  '\\\\server.invalid\\share\\folder': Kind.directory,
};

let touched;
beforeEach(() => {
  touched = [];
});

function storedName(path) {
  const wanted = win32.resolve(path).replace(/PROTEC~1/i, 'Protected Folder');
  touched.push(wanted);
  return Object.keys(DISK).find((name) => name.toLowerCase() === wanted.toLowerCase());
}

const fakeFs = {
  constants: {},
  lstatSync(path) {
    const entry = DISK[storedName(path)];
    return (
      entry && { mode: typeof entry === 'string' ? Kind.link : entry, isSymbolicLink: () => typeof entry === 'string' }
    );
  },
  readlinkSync: (path) => DISK[storedName(path)],
  realpathSync: { native: (path) => storedName(path) ?? expect.fail(`${path} is missing`) },
  openSync: (path) => expect.fail(`${path} was opened`),
};

const DENIED = 'ERR_ACCESS_DENIED';
const NAMING = { grantedBy: 'flags' };
const beyondDrives = () => touched.filter((path) => !/^c:/i.test(path));

function outcomeOf(work) {
  try {
    return work();
  } catch (error) {
    return error.code ?? error;
  }
}

describe('--allow-fs-*', () => {
  const policyOf = (grants) => new AllowListPolicy({}, { read: grants, write: grants }, 'C:\\proj', NAMING);
  const judge = (grants, path) => outcomeOf(() => policyOf(grants).check('C:\\proj', path, 'write', true).guest);

  const BEYOND = [
    '\\\\server.invalid\\share\\a',
    '//server.invalid/share/a',
    '\\/server.invalid/share',
    '\\\\server.invalid@SSL\\DavWWWRoot\\a',
    '\\\\?\\UNC\\server.invalid\\share\\a',
    '\\\\.\\UNC\\server.invalid\\share\\a',
    '\\\\?\\GLOBALROOT\\Device\\Mup\\server.invalid\\share',
    '\\??\\UNC\\server.invalid\\share',
    '\\\\.\\pipe\\name',
    '\\\\.\\C:',
    'remote',
    'remote\\a',
    'long\\a',
    'chain',
  ];

  test.each(BEYOND)('refuses %s without touching it', (path) => {
    expect([judge(['.'], path), judge(['*'], path), beyondDrives()]).toEqual([DENIED, DENIED, []]);
  });

  test('makes no link to a share', () => {
    const policy = policyOf(['*']);
    const link = (target) =>
      outcomeOf(() => policy.linkTarget(target, policy.check('C:\\proj', 'new', 'entry', false)));
    expect([link(BEYOND[0]), link('..\\secret'), beyondDrives()]).toEqual([DENIED, '..\\secret', []]);
  });

  test('reaches a share or a device that a grant names, and no other', () => {
    const grants = ['\\\\SERVER.invalid\\share\\folder', '\\\\.\\nul'];
    const paths = [
      'remote\\a',
      '\\\\?\\UNC\\server.invalid\\share\\folder\\a',
      '\\\\.\\NUL',
      BEYOND[0],
      '\\\\other.invalid\\share',
    ];
    const inShare = '//server.invalid/share/folder/a';
    expect(paths.map((path) => judge(grants, path))).toEqual([inShare, inShare, '//./nul', DENIED, DENIED]);
    expect(touched.join()).not.toContain('other');
  });

  test.each([
    ['C:\\new.txt', DENIED],
    ['C:/new/folder/file', DENIED],
    ['C:new.txt', 'C:/proj/new.txt'],
    ['sub\\up', 'C:/proj/a.txt'],
    ['JUNCTION\\new', 'C:/proj/sub/new'],
    ['protec~1\\new', 'C:/proj/Protected Folder/new'],
    ['C:\\top', 'C:/proj/a.txt'],
    ['out', DENIED],
    ['rooted', DENIED],
    ['C:\\project', DENIED],
  ])('with a grant of the working folder, %s is %s', (path, expected) => {
    expect(judge(['.'], path)).toBe(expected);
  });
});

describe('a mount', () => {
  function mounted(mounts) {
    const memory = { kindOf: () => Kind.directory };
    const table = new MountTable(memory, mounts, '/', (index) => new WindowsMount(new WriteQuota(1), index));
    return new MountPolicy(table, NAMING, () => {});
  }
  const project = { '/app': { from: 'C:\\proj', write: true } };
  const judge = (mounts, path) => outcomeOf(() => mounted(mounts).check('/app', path, 'read', true).guest);

  test.each([
    ['sub/up', '/app/a.txt'],
    ['junction/up', '/app/a.txt'],
    ['out', DENIED],
    ['rooted', DENIED],
    ['remote/a', DENIED],
    ['long', DENIED],
    ['chain', DENIED],
    ['\\\\server.invalid\\share', 'EINVAL'],
  ])('takes %s for %s, and touches no share', (path, expected) => {
    expect([judge(project, path), beyondDrives()]).toEqual([expected, []]);
  });

  test('of a drive reads a link at its root from there', () => {
    expect(judge({ '/app': { from: 'C:\\' } }, 'top')).toBe('/app/proj/a.txt');
  });

  test('never opens through a link that the policy did not follow', () => {
    const link = mounted(project).check('/app', 'out', 'write', false);
    const open = (flags) => outcomeOf(() => link.backend.open(link, flags, 0o666));
    expect([open(OpenFlag.O_NOFOLLOW), open(OpenFlag.O_CREAT | OpenFlag.O_EXCL)]).toEqual(['ELOOP', 'EEXIST']);
  });

  test('inside another cannot be passed by, through its case or its short name', () => {
    const mounts = { ...project, '/app/Protected Folder': { from: 'C:\\proj\\sub' } };
    const paths = ['protected folder', 'PROTEC~1', 'Protected Folder', 'A.TXT'];
    expect(paths.map((path) => judge(mounts, path))).toEqual([
      'EACCES',
      'EACCES',
      '/app/Protected Folder',
      '/app/A.TXT',
    ]);
  });
});
