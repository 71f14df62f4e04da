import { expect } from 'chai'
import { ESLint } from 'eslint'
import { fileURLToPath } from 'node:url'
import typescript from 'typescript-eslint'

const cwd = fileURLToPath(new URL('../..', import.meta.url))
// The files exist only here, so there is no project to take types from.
const eslint = new ESLint({ cwd, overrideConfig: typescript.configs.disableTypeChecked })

async function isBanned(name, code) {
  const [{ messages }] = await eslint.lintText(code, { filePath: `packages/${name}/src/sample.ts` })
  expect(messages.filter((message) => message.fatal)).to.be.empty
  return messages.some(({ ruleId }) => ruleId.startsWith('no-restricted-'))
}

describe('the linter', () => {
  it('lets imports run only from node to multicast to schema', async () => {
    const layers = ['schema', 'multicast', 'node']
    for (const from of layers) {
      for (const to of layers.filter((layer) => layer !== from)) {
        for (const path of [`@siftcast/${to}`, `../../${to}/src/index.js`]) {
          expect(await isBanned(from, `import '${path}'`), `${from} → ${path}`).to.equal(
            layers.indexOf(to) > layers.indexOf(from),
          )
        }
      }
    }
  })

  it('keeps clocks, timers, randomness, promises and IO out of schema and multicast', async () => {
    const impure = [
      'Date.now()',
      'new Date()',
      'performance.now()',
      'setTimeout(() => 0)',
      'Math.random()',
      'crypto.randomUUID()',
      'Promise.resolve()',
      'async function wait() {}',
      "fetch('')",
      'globalThis.process',
      "import 'node:fs'",
      "import 'net'",
      "import 'libp2p'",
    ]
    for (const code of impure) {
      const banned = [await isBanned('schema', code), await isBanned('multicast', code), await isBanned('node', code)]
      expect(banned, code).to.deep.equal([true, true, false])
    }
  })
})
