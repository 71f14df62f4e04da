/* global document */
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { isDeepStrictEqual } from 'node:util'
import { until } from '../support/testnet.js'

const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js')

/** A Puppeteer page, as its user reads and works it. */
export class Tab {
  constructor(page) {
    this.page = page
  }

  texts(selector) {
    // `$$eval` would make a handle for each element, which is slow.
    return this.page.evaluate((all) => [...document.querySelectorAll(all)].map((each) => each.textContent), selector)
  }

  /** Waits until the elements have these texts, or until all of their text matches a pattern. */
  async shows(selector, wanted) {
    let texts
    const isWanted = async () => {
      texts = await this.texts(selector)
      return wanted instanceof RegExp ? wanted.test(texts.join('\n')) : isDeepStrictEqual(texts, [wanted].flat())
    }
    await until(isWanted, () => `${selector} to show ${wanted}, and not ${JSON.stringify(texts)}`, { pollMs: 40 })
  }

  /** Sets fields, by their selectors. */
  fill(fields) {
    return this.page.evaluate((entries) => {
      for (const [selector, value] of entries)
        Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event('change'))
    }, Object.entries(fields))
  }

  click(selector) {
    return this.page.click(selector)
  }

  value(selector) {
    return this.page.evaluate((field) => document.querySelector(field).value, selector)
  }

  /** What axe-core finds against WCAG 2.2 AA and its own best practices, in the light theme and in the dark. */
  async violations() {
    await this.page.evaluate(await readFile(AXE, 'utf8'))
    return this.page.$eval('html', async (root) => {
      const runOnly = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice']
      const found = []
      for (const theme of ['light', 'dark']) {
        root.style.colorScheme = theme
        const { violations } = await globalThis.axe.run({ runOnly, preload: false, resultTypes: ['violations'] })
        found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${theme}, ${id}: ${html}`)))
      }
      return found
    })
  }
}
