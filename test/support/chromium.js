import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The program that the environment's `variable` names, or else the first of `names` on the `PATH`. */
export function findBrowser(variable, names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find(existsSync);
  if (path === undefined) throw new Error(`Install ${names[0]}, or set ${variable} to its path`);
  return path;
}

/** Options for launching it, for Playwright or Puppeteer. */
export const chromiumOptions = () => ({
  executablePath: findBrowser('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']),
  args: ['--disable-gpu', '--disable-quic'],
});
