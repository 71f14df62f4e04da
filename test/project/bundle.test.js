import { expect } from 'chai'
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { BIN, ROOT } from '../support/cli.js'

describe("the command line's bundle", () => {
  const { references } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.json'), 'utf8'))
  const inputs = ['package-lock.json', ...references.map(({ path }) => join(path, 'tsconfig.tsbuildinfo'))]
  let folder

  function write(path, text, modifiedSeconds = 1000) {
    const file = join(folder, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
    utimesSync(file, modifiedSeconds, modifiedSeconds)
  }
  const saying = (word) => `export const main = () => process.stdout.write('${word}')`
  const whatRuns = () => execFileSync(process.execPath, [join(folder, 'bin/siftcast.js')], { encoding: 'utf8' })

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'siftcast-bundle-'))
    write('package.json', '{ "type": "module" }')
    write('bin/siftcast.js', readFileSync(BIN))
    write('dist/main.js', saying('bundle'), 2000)
    write('node_modules/@siftcast/node/package.json', '{ "type": "module", "exports": "./index.js" }')
    write('node_modules/@siftcast/node/index.js', '')
    write('node_modules/@siftcast/node/cli/main.js', saying('modules'))
  })

  afterEach(() => rmSync(folder, { recursive: true }))

  it('runs in an installed package, and in a clone after a build', () => {
    expect(whatRuns()).to.equal('bundle')
    for (const input of inputs) write(input, '')
    expect(whatRuns()).to.equal('bundle')
  })

  it('gives way to the modules when a package or the dependencies have changed since', () => {
    for (const input of inputs) {
      write(input, '', 3000)
      expect(whatRuns(), input).to.equal('modules')
      write(input, '')
    }
  })

  it('gives way to the modules when it is missing', () => {
    rmSync(join(folder, 'dist'), { recursive: true })
    expect(whatRuns()).to.equal('modules')
  })
})
