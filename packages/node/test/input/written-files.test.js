import { loadSchema } from '@siftcast/schema'
import { expect } from 'chai'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { faultsOfFilter, fillFilter, readArguments, unusedArguments } from '../../dist/cli/filter-arguments.js'
import { readSchemaFile } from '../../dist/input/schema-file.js'

const YAML = 'name: größe\nattributes:\n  zip: { type: string }\n  n: { type: number }\n'

describe('schema files', () => {
  let folder
  before(() => (folder = mkdtempSync(join(tmpdir(), 'siftcast-'))))
  after(() => rmSync(folder, { recursive: true }))
  const load = (content, name = 'schema.yaml') => {
    writeFileSync(join(folder, name), content)
    return readSchemaFile(join(folder, name))
  }

  it('reads one schema however an editor saved it', async () => {
    const saved = [
      `\ufeff${YAML.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\ufeff${YAML}`, 'utf16le'),
      Buffer.from(YAML, 'latin1'),
      YAML.replace('name: ', 'name:\u00a0'),
      `\`\`\`yaml\n${YAML}\`\`\`\n`,
    ]
    for (const content of saved) expect((await load(content)).text).to.equal(loadSchema(YAML).text)
  })

  it('names the file and the cause when it is no schema', async () => {
    expect(await load(YAML.replace('number', 'nmber')).catch(String)).to.match(/schema\.yaml: .*line 4.*nmber/)
    expect(await load('a,b\n1,2\n', 'data.csv').catch(String)).to.include('schema infer')
    expect(await load(`# ${'x'.repeat(300_000)}`).catch(String)).to.include('256 KiB')
  })
})

describe('--arg', () => {
  const fill = (text, pairs, schema) => fillFilter(text, readArguments(pairs), schema)

  it('keeps text as text, whatever it holds', () => {
    for (const value of ["O'Hare", "' OR '' = '", '"x"', ':other', 'a=b', '00501', '0E8', '', 'null', 'a\nb']) {
      const filter = fill('name = :name', [`name=${value}`])
      expect([filter.matches({ name: value }), filter.matches({ name: 'else' })], value).to.eql([true, false])
    }
  })

  it('gives digits the type of what they are compared with', () => {
    const pairs = ['zip=10001', 'n=10001']
    expect(fill('zip = :zip AND n = :n', pairs).text).to.equal('zip = 10001 AND n = 10001')
    expect(fill('zip = :zip AND n = :n', pairs, loadSchema(YAML)).text).to.equal("zip = '10001' AND n = 10001")
    expect(fill('zip = :zip', ['zip:string=10001']).text).to.equal("zip = '10001'")
    expect(fill('zip LIKE :zip', ['zip=10001']).text).to.equal("zip LIKE '10001'")
  })

  it('notices arguments that are unused, missing or malformed', () => {
    expect(unusedArguments(readArguments(['a=1', 'b=2']), faultsOfFilter("a = :a AND b = ':b'"))).to.eql(['b'])
    expect(() => fill('a = :a', [])).to.throw(/:a/)
    expect(() => fill('', ['a'])).to.throw(/NAME=VALUE/)
  })
})
