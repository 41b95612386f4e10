/** Opens vitest's page with Puppeteer, since Playwright cannot drive the Firefox that a system ships. */
import { defineBrowserProvider } from '@vitest/browser';
import { chromium, firefox } from '../support/browsers.js';

function providerFactory({ config }) {
  let launched;
  return {
    name: 'puppeteer',
    supportsParallelism: false,
    getCommandsContext: () => ({}),
    async openPage(_session, url) {
      launched ??= { chromium, firefox }[config.browser.name]();
      await (await (await launched).newPage()).goto(url, { timeout: 0 });
    },
    close: async () => (await launched)?.close(),
  };
}

export const puppeteer = () => defineBrowserProvider({ name: 'puppeteer', providerFactory });
