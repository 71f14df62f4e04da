import { cp, mkdtemp, readdir, readFile, rm, truncate, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'chai'
import { ClassicLevel } from 'classic-level'
import { openDataDirectory } from '../../dist/store/data-directory.js'
import { damagedFilesIn } from '../../dist/store/level-inspection.js'
import { damagedBlocksIn } from '../../dist/store/level-table.js'
import { openPeerStore } from './open-peer-store.js'

const FOOTER_PADDING = { from: -48 + 4, to: -8 }
const PAGE_BYTES = 4096
/** How many places of a file are tried where each try opens the store. */
const SAMPLES = Number(process.env.DAMAGE_SAMPLES ?? 8)

const failureOf = (promise) => promise.then(expect.fail, (error) => error)
const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ (1 << (at % 8)), at, at + 1)
const recordsOf = (prefix, count, bytes) =>
  Array.from({ length: count }, (_, at) => ({
    key: `core/${prefix}/${100 + at}`,
    value: new Uint8Array(bytes).fill(at + 1),
  }))

async function fileIn(folder, pattern) {
  const name = (await readdir(folder)).find((each) => pattern.test(each))
  return { name, path: join(folder, name), bytes: await readFile(join(folder, name)) }
}

describe('damage to LevelDB', () => {
  let root
  before(async () => (root = await mkdtemp(join(tmpdir(), 'siftcast-test-'))))
  after(() => rm(root, { recursive: true }))

  describe("in a peer's records", () => {
    // A table's block has room for three of the first kind. It has enough blocks for its index to be compressed.
    const [inTable, inJournal] = [recordsOf('a', 36, 400), recordsOf('b', 5, 20)]
    const all = [...inTable, ...inJournal]
    let original, dataDir, folder

    async function run(path, ...writes) {
      const seen = { records: [], warnings: [] }
      const store = await openPeerStore(path, { onDamage: (text) => seen.warnings.push(text) })
      for await (const page of store.pages()) seen.records.push(...page)
      for (const records of writes) await store.write(records, [])
      await store.close()
      return seen
    }

    async function restore() {
      await rm(dataDir, { recursive: true, force: true })
      await cp(original, dataDir, { recursive: true })
    }

    before(async () => {
      ;[original, dataDir, folder] = ['original', 'data', 'data/records'].map((name) => join(root, name))
      // Each opening turns the journal into a table.
      await run(original, inTable)
      await run(original, ...inJournal.map((record) => [record]))
    })
    beforeEach(restore)

    /** The store opens, alters no record, takes a write, and has nothing to report after that. Gives what was lost. */
    async function expectUsable(name) {
      const [added] = recordsOf('c', 1, 1)
      const { records, warnings } = await run(dataDir, [added])
      const lost = all.filter(({ key }) => !records.some((record) => record.key === key))
      expect(records).to.eql(all.filter((record) => !lost.includes(record)))
      if (name === undefined) expect(warnings).to.eql([])
      else expect(warnings.join()).to.include(folder).and.include(name)
      expect(await run(dataDir)).to.eql({ records: [...records, added], warnings: [] })
      return lost
    }

    async function lossesByBit(pattern) {
      const { name, path, bytes } = await fileIn(folder, pattern)
      const length = bytes.length + (name.endsWith('.ldb') ? -48 : 0)
      const losses = []
      for (let at = 0; at < length; at += Math.ceil(length / SAMPLES)) {
        await restore()
        await writeFile(path, flipped(bytes, at))
        losses.push((await expectUsable(name)).length)
      }
      return losses
    }

    for (const [where, pattern, isSound] of [
      ['its journal', /\.log$/],
      ['its list of files', /^MANIFEST/],
      ['a table, outside the padding of its footer', /\.ldb$/, (table) => damagedBlocksIn(table)?.length === 0],
    ]) {
      it(`is found if one bit is wrong in ${where}`, async () => {
        const { name, path, bytes } = await fileIn(folder, pattern)
        const isUnnoticed =
          isSound ??
          ((changed) => writeFile(path, changed).then(async () => !(await damagedFilesIn(folder)).includes(name)))
        expect(await isUnnoticed(bytes)).to.equal(true)
        const unnoticed = []
        for (let at = 0; at < bytes.length; at++)
          if (await isUnnoticed(flipped(bytes, at))) unnoticed.push(at - bytes.length)
        expect(unnoticed.filter((at) => !isSound || at < FOOTER_PADDING.from || at >= FOOTER_PADDING.to)).to.eql([])
      })
    }

    it('costs one write for a bit in the journal', async () => {
      expect([...new Set(await lossesByBit(/\.log$/))]).to.eql([1])
    })

    it('costs one block for a bit in a table, or the table if its index is hit', async () => {
      const losses = await lossesByBit(/\.ldb$/)
      expect([0, 3, inTable.length]).to.include.members(losses)
      expect(losses.filter((count) => count === 3).length).to.be.above(losses.length / 2)
    })

    it("costs nothing for a bit in a table's Bloom filter", async () => {
      const { name, path, bytes } = await fileIn(folder, /\.ldb$/)
      // The filter ends just before the small block that names it.
      await writeFile(path, flipped(bytes, bytes.indexOf('filter.leveldb') - 12))
      expect(await expectUsable(name)).to.eql([])
    })

    it('costs nothing for a bit in the list of files', async () => {
      expect([...new Set(await lossesByBit(/^MANIFEST/))]).to.eql([0])
    })

    for (const [pattern, name, lost] of [
      [/\.ldb$/, '.ldb', inTable],
      [/\.log$/, '.log', inJournal],
      [/^MANIFEST/, 'MANIFEST', []],
      [/^CURRENT/, 'CURRENT', []],
    ]) {
      for (const [how, harm] of Object.entries({
        missing: rm,
        overwritten: (path) => writeFile(path, 'x'.repeat(99)),
      })) {
        it(`costs only what it held if ${name} is ${how}`, async () => {
          await harm((await fileIn(folder, pattern)).path)
          expect(await expectUsable(name)).to.eql(lost)
        })
      }
    }

    it('is reported if the whole folder is gone', async () => {
      await rm(folder, { recursive: true })
      expect(await expectUsable('the folder')).to.eql(all)
    })

    it('costs one record if LevelDB has copied a wrong value', async () => {
      const level = new ClassicLevel(folder, { valueEncoding: 'buffer' })
      await level.put(all[1].key, await level.get(all[2].key))
      await level.close()
      expect(await expectUsable(all[1].key)).to.eql([all[1]])
    })

    it('costs nothing in the empty store that is only a lock', async () => {
      await writeFile((await fileIn(join(dataDir, 'peer'), /^MANIFEST/)).path, 'x'.repeat(99))
      expect(await expectUsable()).to.eql([])
    })

    it('is none in a table that a crash left unlisted', async () => {
      await writeFile(join(folder, '000099.ldb'), flipped((await fileIn(folder, /\.ldb$/)).bytes, 0))
      expect(await expectUsable()).to.eql([])
    })

    for (const [how, tear] of Object.entries({
      'its end': (journal) => journal.subarray(0, -5000),
      'its first page alone': (journal, from) => journal.fill(0, from, PAGE_BYTES),
      'a page in its middle': (journal) => journal.fill(0, PAGE_BYTES, 2 * PAGE_BYTES),
      'all of it': (journal, from) => journal.fill(0, from),
    })) {
      it(`is none if the last write lacks ${how}, and that write is dropped`, async () => {
        await run(dataDir, inJournal, recordsOf('unconfirmed', 40, 1000))
        const { path, bytes } = await fileIn(folder, /\.log$/)
        await writeFile(path, tear(bytes, 7 + bytes.readUInt16LE(4)))
        expect(await expectUsable()).to.eql([])
      })
    }
  })

  describe('in a durable position', () => {
    const positionOf = (number) => new Uint8Array(3000).fill(number)
    let durables, folder

    async function resume(...positions) {
      const store = await durables.open('logs', 'alerts')
      try {
        const found = await store.get('position')
        for (const value of positions) await store.write([{ key: 'position', value }])
        return found
      } finally {
        await store.close()
      }
    }

    beforeEach(async () => {
      ;({ durables } = await openDataDirectory(await mkdtemp(join(root, 'worker-'))))
      expect(await resume()).to.equal(undefined)
      expect(await resume(positionOf(1), positionOf(2))).to.equal(undefined)
      ;[{ path: folder }] = await durables.list()
    })

    it('is none if a later page of the last write is there without an earlier one', async () => {
      const { path, bytes } = await fileIn(folder, /\.log$/)
      await writeFile(path, bytes.fill(0, bytes.length / 2, PAGE_BYTES))
      expect(await resume()).to.eql(positionOf(1))
    })

    const withoutNote = (harm) => (journal) => rm(join(folder, 'saved')).then(() => harm(journal))
    const zero = ({ path, bytes }) => writeFile(path, bytes.fill(0))
    for (const [how, harm] of Object.entries({
      'a wrong bit': ({ path, bytes }) => writeFile(path, flipped(bytes, 4000)),
      'zeros over an earlier write': ({ path, bytes }) => writeFile(path, bytes.fill(0, 512, 1024)),
      'a journal of zeros': zero,
      'a journal of zeros from the first release': withoutNote(zero),
      'an empty journal': ({ path }) => truncate(path),
      'no files of LevelDB': () => ClassicLevel.destroy(folder),
    })) {
      it(`is refused for ${how}, each time, until the name is removed`, async () => {
        await harm(await fileIn(folder, /\.log$/))
        for (let attempt = 0; attempt < 2; attempt++) {
          expect((await failureOf(resume())).message).to.include(`${folder} is damaged`)
        }
        await durables.remove('logs', 'alerts')
        expect(await resume()).to.equal(undefined)
      })
    }
  })
})
