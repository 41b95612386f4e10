import puppeteer from 'puppeteer-core';
import { chromiumOptions, findBrowser } from './chromium.js';

export function chromium() {
  const options = chromiumOptions();
  // Its own sandbox needs rights that a container lacks.
  return puppeteer.launch({ ...options, args: [...options.args, '--no-sandbox'] });
}

export const firefox = () =>
  puppeteer.launch({ browser: 'firefox', executablePath: findBrowser('FIREFOX', ['firefox', 'firefox-esr']) });
