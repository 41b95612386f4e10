/** What a visitor does and sees, in either browser. */
export class Visitor {
  errors = [];

  constructor(page) {
    this.page = page;
    page.on('pageerror', (error) => this.errors.push(error)).on('dialog', (dialog) => dialog.accept());
  }

  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent);
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent));
  }

  waitForText(selector, text) {
    const has = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
    return this.page.waitForFunction(has, {}, selector, text);
  }

  async ending() {
    await this.page.waitForSelector('#status:is(.passed, .failed)');
    return { status: await this.text('#status'), output: await this.text('#output') };
  }

  async run(code) {
    if (code !== undefined) await this.write(code);
    await this.page.click('#run');
    return this.ending();
  }

  async example(title) {
    await this.page.select('#examples', title);
    return this.ending();
  }

  async press(key, modifier) {
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
  }

  /** Pastes it over the open file, since the editor would close the brackets of typed text. */
  async write(code) {
    await this.page.click('.cm-content');
    await this.press('a', process.platform === 'darwin' ? 'Meta' : 'Control');
    const paste = (editor, text) => {
      const clipboardData = { getData: () => text };
      editor.dispatchEvent(Object.assign(new Event('paste', { bubbles: true, cancelable: true }), { clipboardData }));
    };
    await this.page.$eval('.cm-content', paste, code);
  }

  async fill(selector, text) {
    await this.page.$eval(selector, (input) => {
      input.focus();
      input.select();
    });
    await this.page.keyboard.type(text);
  }

  async addFile(name) {
    await this.fill('#file-name', name);
    await this.page.keyboard.press('Enter');
  }

  async rename(name, key = 'Enter') {
    await this.page.click('#tabs [aria-label^="Rename"]');
    await this.page.keyboard.type(name);
    await this.page.keyboard.press(key);
  }

  get tabs() {
    return this.texts('#tabs [aria-current]');
  }

  /** For each match, whether all of it lies within everything that clips it, and within the width of the window. */
  areInView(selector) {
    return this.page.$$eval(selector, (elements) =>
      elements.map((element) => {
        const box = element.getBoundingClientRect();
        for (let outer = element.parentElement; outer !== null; outer = outer.parentElement) {
          if (getComputedStyle(outer).overflow === 'visible') continue;
          const { left, right, top, bottom } = outer.getBoundingClientRect();
          if (box.left < left - 1 || box.right > right + 1 || box.top < top - 1 || box.bottom > bottom + 1)
            return false;
        }
        return box.width > 0 && box.right <= innerWidth && element.scrollWidth <= Math.ceil(box.width);
      }),
    );
  }
}
