import { expect } from 'chai'
import { spawnSync } from 'node:child_process'
import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url))

const SAMPLE = {
  'peer/down.ts': "import '../base/plain.js'",
  'base/plain.ts': 'export {}',
  'base/up.ts': "import type { Top } from '../peer/down.js'",
  'domain/sideways.ts': "import '../network/plain.js'",
  'network/plain.ts': 'export {}',
  'store/through-alias.ts': "import '#platform'",
  'platform/node.ts': 'export {}',
  'keys/a.ts': "import type { B } from './b.js'",
  'keys/b.ts': "import type { A } from './a.js'",
  'attic/user.ts': "import './used.js'",
  'attic/used.ts': 'export {}',
}

describe('the rule of floors', () => {
  let root
  before(async () => (root = await mkdtemp(join(tmpdir(), 'siftcast-floors-'))))
  after(() => rm(root, { recursive: true }))

  it('refuses upward and sideways imports, circles and folders with no floor, types and #platform included', async () => {
    for (const [name, code] of Object.entries(SAMPLE)) {
      const path = join(root, 'packages/node/src', name)
      await mkdir(dirname(path), { recursive: true })
      await writeFile(path, code)
    }
    await cp(pathOf('packages/node/package.json'), join(root, 'packages/node/package.json'))
    const command = [pathOf('node_modules/.bin/depcruise'), '--config', pathOf('.dependency-cruiser.js'), 'packages']
    const { status, stdout } = spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' })

    const errors = [...stdout.matchAll(/error ([\w-]+): packages\/node\/src\/(\S+)/g)]
    expect(errors.map(([, rule, file]) => `${rule} ${file}`)).to.have.members([
      'imports-run-downward base/up.ts',
      'imports-run-downward domain/sideways.ts',
      'imports-run-downward store/through-alias.ts',
      'no-circles keys/a.ts',
      'every-folder-has-a-floor attic/user.ts',
    ])
    expect(status).to.not.equal(0)
  })
})
