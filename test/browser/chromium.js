import { CHROMIUM } from './browsers.js'

const { executablePath, args } = CHROMIUM

export async function launchChromium() {
  const { chromium } = await import('playwright-core')
  return chromium.launch({ executablePath, args })
}

/** A `describe` whose body gets `openPage(url, options)`. A page's uncaught errors fail its test. */
export function describeInChromium(title, body) {
  if (executablePath === undefined) {
    return describe.skip(`${title} (skipped: install Chromium, or set CHROMIUM to its path)`, () => body())
  }
  return describe(title, () => {
    let browser
    const errors = []
    before(async () => (browser = await launchChromium()))
    after(() => browser?.close())
    afterEach(async () => {
      await Promise.all(browser.contexts().map((context) => context.close()))
      const [first] = errors.splice(0)
      if (first !== undefined) throw first
    })
    body(async (url, options) => {
      const page = await browser.newPage(options)
      page.on('pageerror', (error) => errors.push(error))
      await page.goto(url)
      return page
    })
  })
}
