import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'chai'
import { isStoreSound } from '../../dist/store/level-inspection.js'
import { isTableSound } from '../../dist/store/level-table.js'
import { SlottedStore } from '../../dist/store/slotted-store.js'

const FOOTER_PADDING = { from: -48 + 4, to: -8 }
const open = (path) => SlottedStore.open(path, () => new Error('in use'))

async function recordsIn(path) {
  const store = await open(path)
  const records = []
  for await (const page of store.pages('k')) records.push(...page)
  await store.close()
  return records
}

describe('a store with one wrong bit', () => {
  let folder, path, files, records
  before(async () => {
    folder = await mkdtemp(join(tmpdir(), 'siftcast-test-'))
    path = join(folder, 'store')
    // Each opening turns the journal into a table. The first has enough blocks for its index to be compressed.
    for (const [round, count] of [12, 2].entries()) {
      const store = await open(path)
      const valueOf = (at) => new Uint8Array(round === 0 ? 4096 : 10).fill(at)
      await store.write(Array.from({ length: count }, (_, at) => ({ key: `k${round}/${at}`, value: valueOf(at) })))
      await store.close()
    }
    const names = await readdir(path)
    files = new Map(await Promise.all(names.map(async (name) => [name, await readFile(join(path, name))])))
    records = await recordsIn(path)
  })
  after(() => rm(folder, { recursive: true }))
  beforeEach(restore)

  async function restore() {
    await rm(path, { recursive: true })
    await mkdir(path)
    for (const [name, bytes] of files) await writeFile(join(path, name), bytes)
  }

  async function isSoundWith(bytes, name) {
    await writeFile(join(path, name), bytes)
    return isStoreSound(path)
  }

  /** The offsets, from the end of the file, at which the inspection notices nothing. */
  async function unnoticedIn(pattern, isSound = isSoundWith) {
    const [name, bytes] = [...files].find(([each]) => pattern.test(each))
    const unnoticed = []
    for (let at = 0; at < bytes.length; at++) {
      const changed = Buffer.from(bytes)
      changed[at] ^= 1 << (at % 8)
      if (await isSound(changed, name)) unnoticed.push(at - bytes.length)
    }
    return unnoticed
  }

  it('is refused if the bit is in its journal', async () => expect(await unnoticedIn(/\.log$/)).to.eql([]))

  it('is refused if the bit is in its list of files', async () => expect(await unnoticedIn(/^MANIFEST/)).to.eql([]))

  it('is refused if the bit is in a table, outside the padding of its footer', async () => {
    const [name, table] = [...files].find(([each]) => each.endsWith('.ldb'))
    expect([await isSoundWith(table, name), await isSoundWith(table.with(0, table[0] ^ 1), name)]).to.eql([true, false])
    const unnoticed = await unnoticedIn(/\.ldb$/, isTableSound)
    expect(unnoticed.filter((at) => at < FOOTER_PADDING.from || at >= FOOTER_PADDING.to)).to.eql([])
  })

  it('opens whole if the bit is in a table that a crash left unlisted', async () => {
    const [, table] = [...files].find(([name]) => name.endsWith('.ldb'))
    await writeFile(join(path, '000099.ldb'), table.with(0, table[0] ^ 1))
    expect(await recordsIn(path))
      .to.have.length(14)
      .and.eql(records)
  })

  it('opens with what was confirmed if a power cut left zeros at the end of its journal', async () => {
    const [name, journal] = [...files].find(([each]) => each.endsWith('.log'))
    await writeFile(join(path, name), Buffer.concat([journal, Buffer.alloc(4096)]))
    expect(await recordsIn(path)).to.eql(records)
  })
})
