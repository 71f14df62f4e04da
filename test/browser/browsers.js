// Puppeteer drives these, since Playwright needs a build of Firefox of its own.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { Tab } from './tab.js'

function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find((path) => existsSync(path))
}

// Each is to talk to the tests' own servers alone.
export const CHROMIUM = {
  browser: 'chrome',
  executablePath: process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome'),
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ],
}
const FIREFOX = {
  browser: 'firefox',
  executablePath: process.env.FIREFOX ?? onPath('firefox-esr', 'firefox'),
  extraPrefsFirefox: {
    'network.dns.disabled': true,
    // A process for each tab would take a second to start.
    'fission.autostart': false,
    'dom.ipc.processCount': 1,
    'dom.ipc.keepProcessesAlive.web': 1,
    'dom.ipc.processPrelaunch.enabled': false,
  },
}

/** A `describe` for each browser, whose body gets `open(url, viewport)` for a `Tab`. A page's uncaught errors fail its test. */
export function describeInBrowsers(title, body) {
  for (const [name, options] of Object.entries({ Chromium: CHROMIUM, Firefox: FIREFOX })) {
    if (options.executablePath === undefined) {
      describe.skip(`${title} (skipped: install ${name}, or set ${name.toUpperCase()} to its path)`, () => body())
      continue
    }
    describe(`${title} in ${name}`, () => {
      let browser
      const pages = []
      const errors = []
      before(async () => (browser = await (await import('puppeteer-core')).launch(options)))
      after(() => browser?.close())
      afterEach(async () => {
        await Promise.all(pages.splice(0).map((page) => page.close()))
        const [first] = errors.splice(0)
        if (first !== undefined) throw first
      })
      body(async (url, viewport = { width: 1280, height: 900 }) => {
        const page = await browser.newPage()
        pages.push(page)
        page.on('pageerror', (error) => errors.push(error))
        await page.setViewport(viewport)
        await page.goto(url)
        return new Tab(page)
      })
    })
  }
}
