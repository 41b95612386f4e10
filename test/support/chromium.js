import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Playwright's options for the browser that `CHROMIUM` names, or else the one on the `PATH`. */
export function chromiumOptions() {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (executablePath === undefined) throw new Error('Install Chromium, or set CHROMIUM to its path');
  return { executablePath, args: ['--disable-gpu', '--disable-quic'] };
}
