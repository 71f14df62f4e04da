import { expect } from 'chai'
import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'

const OUTPUTS = {
  'subscribe.js': `{"airport":"O'Hare","delay":45}\n`,
  'latest-values.js': '{"sensor":"hall/oven","celsius":210}\n',
  'work.js': 'printed "Dear reader" for 12 EUR\n',
}

describe('the example programs', () => {
  for (const [name, output] of Object.entries(OUTPUTS)) {
    it(`${name} prints its one event, and exits by itself`, async () => {
      const path = fileURLToPath(new URL(`../../examples/${name}`, import.meta.url))
      const { stdout } = await promisify(execFile)(process.execPath, [path], { timeout: 50_000 })
      expect(stdout).to.equal(output)
    })
  }
})
