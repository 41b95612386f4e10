import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { expect, test } from 'vitest';
import { bytesOf } from '../../runtime/cli/compare/outcome.ts';
import { formatRecording, parseRecording } from '../../runtime/cli/compare/recording.ts';
import { seeded } from '../support/values.js';

const site = { folder: '/srv/my project/tests', cwd: '/srv/my project/tests' };
/** Users have files like this one. Never record it again: every later version must open it as it is. */
const version1 = readFileSync(new URL('fixtures/everything.js.node.txt', import.meta.url), 'utf8').replaceAll('\r', '');
const parse = (text, where = site) => parseRecording(Buffer.from(text), where);
const format = (outcome) =>
  formatRecording(
    {
      node: 'v24.0.0',
      script: '0123456789abcdef',
      outcome: { stdout: '', stderr: '', ending: '0', pids: ['4321', '4320'], executable: '/opt/bin/node', ...outcome },
    },
    site,
  );

test('a version 1 recording opens whole', () => {
  const { outcome, ...about } = parse(version1);
  const digest = expect.stringMatching(/^[\da-f]{16}$/);
  expect(about).toEqual({ node: 'v24.16.0', script: digest, arguments: digest, input: digest, directory: '.' });
  const paths = '/srv/my project/tests/everything.js file:///srv/my%20project/tests/everything.js <node>';
  const text = `plain é 😀 word typed\n\nback\\slash \\{folder}\ttab\r\n| end\nspace \n${paths} ${outcome.pids[0]}\n`;
  expect(outcome).toMatchObject({
    stdout: `${bytesOf(text)}\x00\x1b\xff\xc3\xef\xbb\xbf`,
    stderr: 'to stderr\n',
    ending: '3',
  });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text) => `\ufeff${text}`],
  ['no last line feed', (text) => text.trimEnd()],
  ['blank lines at the end', (text) => `${text}\n\n`],
  ['trailing spaces', (text) => text.replaceAll('\n', '  \n')],
])('it means the same when saved with %s', (_, save) => {
  expect(parse(save(version1))).toEqual(parse(version1));
});

test.each([
  ['recording 1', 'recording 2', /format version 2.*Upgrade minirt/],
  ['minirt recording 1', 'hello', /damaged at line 1/],
  ['exit: 3', 'exit: three', /"exit" has an invalid value/],
  ['exit: 3\n', '', /"exit" is missing/],
  ['exit: 3', 'exit: 3\nexit: 4', /given twice/],
  ['directory: .', 'directory: /etc', /"directory" has an invalid value/],
  ['| to stderr', '<<<<<<< HEAD', /damaged at line \d+: expected "end"/],
  ['| to stderr', '| \\q', /unknown escape \\q/],
  ['| to stderr', '| \\{constructor}', /unknown escape/],
  ['| to stderr', '| a\\cb\\c', /unknown escape \\c/],
  ['\nend\n', '\nend\nmore\n', /text after "end"/],
])('changing %j to %j is refused', (from, to, message) => {
  expect(() => parse(version1.replace(from, to))).toThrow(message);
});

test('a file cut short anywhere, or in another encoding, is refused', () => {
  for (let length = 0; length < version1.trimEnd().length; length++) {
    expect(() => parse(version1.slice(0, length))).toThrow(/damaged/);
  }
  expect(() => parseRecording(Buffer.from(version1, 'latin1'), site)).toThrow(/not UTF-8/);
});

test('any bytes come back unchanged, from lines that an editor would leave alone', () => {
  const { below, pick } = seeded(6);
  const pieces = [
    '\n',
    '\r\n',
    ' ',
    '\\',
    '\\c',
    '\\{cwd}',
    '|',
    'end',
    'é',
    '\u2028',
    '\ufeff',
    '\ufffd',
    '\xa0',
    '😀',
    site.folder,
  ];
  const piece = () => (below(3) === 0 ? String.fromCharCode(below(256)) : bytesOf(pick(pieces)));
  for (let round = 0; round < 1000; round++) {
    const [stdout, stderr] = [0, 1].map(() => Array.from({ length: below(12) }, piece).join(''));
    const text = format({ stdout, stderr });
    expect(text).not.toMatch(/[\0-\t\v-\x1f\u2028]|[^\S\n]\n/);
    expect(parse(text).outcome).toMatchObject({ stdout, stderr });
  }
});

test('paths are stored by name, and follow the project when it moves', () => {
  const text = format({
    stdout: `${site.folder}/a.js /srv/my project/lib /srv/my projects /opt/bin/node ${homedir()}/x\n`,
  });
  expect(text).toContain('| \\{folder}/a.js \\{folder/..}/lib /srv/my projects \\{executable} \\{home}/x\n');
  expect(text).not.toContain('pids');
  expect(parse(text, { folder: '/ci/b/tests', cwd: '/ci' }).outcome.stdout).toMatch(
    /^\/ci\/b\/tests\/a.js \/ci\/b\/lib /,
  );
});
