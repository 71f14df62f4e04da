import { createCipheriv } from 'node:crypto'
import { mkdtemp, readdir, readFile, rm, stat, truncate, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'chai'
import { ClassicLevel } from 'classic-level'
import fc from 'fast-check'
import { openDataDirectory } from '../../dist/store/data-directory.js'
import { describeFileFault } from '../../dist/base/file-faults.js'
import { GroupCommit } from '../../dist/store/group-commit.js'
import { MemoryStore } from './memory-store.js'

const failureOf = (promise) =>
  promise.then(
    () => expect.fail('expected a failure'),
    (error) => error,
  )
const record = (key, ...bytes) => ({ key, value: Uint8Array.from(bytes) })

/** Bytes that do not compress, and are the same for the same seed. */
const noise = (seed, length) =>
  new Uint8Array(createCipheriv('aes-128-ctr', `${seed}`.padStart(16), Buffer.alloc(16)).update(Buffer.alloc(length)))

async function recordsOf(store, prefix) {
  const records = []
  for await (const page of store.pages(prefix)) records.push(...page)
  return records
}

describe('stores', () => {
  let folder
  beforeEach(async () => (folder = await mkdtemp(join(tmpdir(), 'siftcast-test-'))))
  afterEach(() => rm(folder, { recursive: true }))
  const openOnDisk = async () => (await (await openDataDirectory(folder)).openPeerStore()).records

  for (const [name, open] of [
    ['in memory', () => new MemoryStore()],
    ['on disk', openOnDisk],
  ]) {
    describe(name, () => {
      let store
      beforeEach(async () => (store = await open()))
      afterEach(() => store.close())

      it('behaves as a sorted map', async () => {
        const model = new Map()
        const key = fc.string({ unit: fc.constantFrom('a', 'b', '/', '~'), minLength: 1, maxLength: 3 })
        const value = fc.oneof(
          fc.constant(undefined),
          fc.uint8Array(),
          fc.uint8Array({ minLength: 250, maxLength: 260 }),
        )
        const records = fc.array(fc.record({ key, value }))
        const property = fc.asyncProperty(records, key, async (written, prefix) => {
          await store.write(written)
          for (const { key, value } of written) model.set(key, value)
          const keys = [...model.keys()].filter((each) => each.startsWith(prefix) && model.get(each)).sort()
          expect(await recordsOf(store, prefix)).to.eql(keys.map((each) => ({ key: each, value: model.get(each) })))
          expect(await store.get(prefix)).to.eql(model.get(prefix))
        })
        await fc.assert(property, { seed: 1, numRuns: 60 })
      })

      it('gives many records in order', async () => {
        const records = Array.from({ length: 1000 }, (_, at) => record(`core/${1000 + at}`, at))
        await store.write(records.toReversed())
        expect(await recordsOf(store, 'core/')).to.eql(records)
      })
    })
  }

  describe('in a data directory', () => {
    /** Fills a store, and gives the path of its journal. */
    async function fill() {
      const store = await openOnDisk()
      for (let at = 0; at < 10; at++) await store.write([{ key: `k${at}`, value: new Uint8Array(10_000).fill(at + 1) }])
      await store.close()
      return join(
        folder,
        'peer',
        (await readdir(join(folder, 'peer'))).find((file) => file.endsWith('.log')),
      )
    }

    async function bytesOfFiles(pattern = /\.(ldb|log)$/) {
      const files = (await readdir(join(folder, 'peer'))).filter((file) => pattern.test(file))
      const sizes = await Promise.all(files.map(async (file) => (await stat(join(folder, 'peer', file))).size))
      return sizes.reduce((sum, size) => sum + size, 0)
    }

    async function snapshot() {
      const entries = await readdir(folder, { recursive: true, withFileTypes: true })
      const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
      return Promise.all(paths.sort().map(async (path) => [path, await readFile(path, 'hex')]))
    }

    const harms = {
      'a newer format': [() => writeFile(join(folder, 'format'), 'siftcast 2\n'), 'upgrade siftcast'],
      'an unreadable format': [() => writeFile(join(folder, 'format'), 'what'), 'damaged'],
      'a missing format': [() => rm(join(folder, 'format')), 'damaged'],
      'a missing index of files': [() => rm(join(folder, 'peer', 'CURRENT')), 'damaged'],
      'a changed byte in the journal': [
        async (journal) => writeFile(journal, (await readFile(journal)).fill(99, 45_000, 45_001)),
        'damaged',
      ],
    }
    for (const [name, [harm, words]] of Object.entries(harms)) {
      it(`refuses ${name}, and overwrites nothing`, async () => {
        await harm(await fill())
        const before = await snapshot()
        const error = await failureOf(openOnDisk())
        expect(error.code).to.equal('ERR_STORE')
        expect(error.message).to.include(words).and.include(folder)
        expect(await snapshot()).to.eql(before)
      })
    }

    it('opens after a crash in mid-write, with all that was confirmed', async () => {
      const journal = await fill()
      await truncate(journal, (await stat(journal)).size - 5000)
      const store = await openOnDisk()
      expect(await recordsOf(store, 'k')).to.have.length(9)
      await store.close()
    })

    it('notices a changed value', async () => {
      await fill()
      const level = new ClassicLevel(join(folder, 'peer'), { valueEncoding: 'buffer' })
      const [one, other] = await level.keys({ gte: '\x7fvalue/' }).all()
      await level.put(one, await level.get(other))
      await level.close()
      const store = await openOnDisk()
      expect((await failureOf(recordsOf(store, 'k'))).message).to.include('damaged')
      await store.close()
    })

    it('notices a value that is missing from its slot', async () => {
      await fill()
      const level = new ClassicLevel(join(folder, 'peer'))
      await level.clear({ gte: '\x7fvalue/', limit: 1 })
      await level.close()
      const store = await openOnDisk()
      expect((await failureOf(recordsOf(store, 'k'))).message).to.include('damaged')
      await store.close()
    })

    for (const [order, victimOf] of [
      ['the oldest', () => 0],
      ['scattered', (number, count) => (number * 7919) % count],
    ]) {
      it(`gives back the space of ${order} records, and keeps the rest, across restarts`, async () => {
        const [valueBytes, kept] = [32 * 1024, 128]
        const keyOf = (number) => `log/${number % 3}/${1000 + number}`
        const live = []
        let store = await openOnDisk()
        for (let number = 0; number < 300; number++) {
          const gone = live.length < kept ? [] : live.splice(victimOf(number, kept), 1)
          live.push(number)
          await store.write([
            { key: keyOf(number), value: noise(number, valueBytes) },
            ...gone.map((each) => ({ key: keyOf(each) })),
          ])
          if (number % 100 !== 99) continue
          await store.close()
          expect(await bytesOfFiles()).to.be.below(kept * valueBytes + 768 * 1024)
          store = await openOnDisk()
        }
        const expected = new Map(live.map((number) => [keyOf(number), noise(number, valueBytes)]))
        const found = await recordsOf(store, 'log/')
        await store.close()
        expect(found.map(({ key }) => key)).to.eql([...expected.keys()].sort())
        expect(found.filter(({ key, value }) => Buffer.compare(value, expected.get(key)) !== 0)).to.be.empty
      })
    }

    it("does not let LevelDB's own files grow with the traffic", async () => {
      const store = await openOnDisk()
      // The list of tables notes the first key of each, so a long one fills it soon.
      const [key, value] = ['k'.repeat(4000), new Uint8Array(200_000)]
      for (let count = 0; count < 40; count++) await store.write([{ key, value }])
      expect(await store.get(key)).to.have.length(value.length)
      await store.close()
      expect(await bytesOfFiles(/^MANIFEST/)).to.be.below(200 * 1024)
    })

    it('gives all who race for it one identity, which only its owner can read', async () => {
      const secrets = await Promise.all([1, 2, 3, 4].map(async () => (await openDataDirectory(folder)).identity()))
      for (const secret of secrets) expect(secret).to.eql(secrets[0])
      expect((await readdir(folder)).sort()).to.eql(['format', 'identity.key'])
      expect((await stat(join(folder, 'identity.key'))).mode & 0o777).to.equal(0o600)
    })

    it('names a full disk, and a file in place of the folder', async () => {
      expect(describeFileFault(new Error('IO error: /data/000003.log: No space left on device'))).to.include(
        'disk is full',
      )
      await writeFile(join(folder, 'file'), '')
      expect((await failureOf(openDataDirectory(join(folder, 'file')))).message).to.include('a file is in the way')
    })
  })

  describe('group commits', () => {
    /** A store whose writes finish when the test says so. */
    function slowStore() {
      const writes = []
      const write = (records) =>
        new Promise((resolve, reject) => writes.push({ keys: records.map(({ key }) => key), resolve, reject }))
      return { writes, commits: new GroupCommit({ write }) }
    }
    const turn = () => new Promise(setImmediate)

    it('puts all that arrives during one sync into the next, and confirms nothing early', async () => {
      const { writes, commits } = slowStore()
      const confirmed = []
      const commit = (key) => commits.commit([record(key)]).then(() => confirmed.push(key))
      void commit('a')
      await turn()
      const rest = Promise.all(['b', 'c', 'd'].map(commit))
      await turn()
      expect(confirmed).to.eql([])
      writes[0].resolve()
      await turn()
      expect(confirmed).to.eql(['a'])
      writes[1].resolve()
      await rest
      expect(writes.map(({ keys }) => keys)).to.eql([['a'], ['b', 'c', 'd']])
      expect(confirmed).to.eql(['a', 'b', 'c', 'd'])
    })

    it('starts another group when one is full', async () => {
      const { writes, commits } = slowStore()
      const all = Promise.all([...'abc'].map((key) => commits.commit([{ key, value: new Uint8Array(600_000) }])))
      for (const at of [0, 1]) {
        await turn()
        writes[at].resolve()
      }
      await all
      expect(writes.map(({ keys }) => keys)).to.eql([['a', 'b'], ['c']])
    })

    it('writes nothing after a failure', async () => {
      const { writes, commits } = slowStore()
      const first = failureOf(commits.commit([record('a')]))
      await turn()
      const full = new Error('full')
      writes[0].reject(full)
      expect(await first).to.equal(full)
      for (const key of ['b', 'c']) expect(await failureOf(commits.commit([record(key)]))).to.equal(full)
      expect(writes).to.have.length(1)
    })
  })
})
