const { posix, win32 } = require('node:path');

for (const text of [
  '',
  '/a//b/../c.tar.gz/',
  '../.hidden',
  'C:\\x\\..\\y.',
  '\\\\server\\share\\a',
  'C:a/b',
  '//?/C:/a',
]) {
  for (const path of [posix, win32]) {
    const { normalize, dirname, basename, isAbsolute, parse, join } = path;
    console.log(
      JSON.stringify([normalize(text), dirname(text), basename(text), isAbsolute(text), join(text, '..'), parse(text)]),
    );
  }
}
console.log(
  posix.relative('/a/b', '/a/c/d'),
  win32.relative('C:\\A\\b', 'c:\\a\\c'),
  win32.resolve('C:\\a', '\\b', 'c'),
);
console.log(
  posix.matchesGlob('a/b/c.js', '**/*.{js,ts}'),
  posix.matchesGlob('a/b', '*'),
  win32.matchesGlob('a\\b', 'a/*'),
);
