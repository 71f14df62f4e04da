import { createCipheriv } from 'node:crypto'
import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { openDataDirectory } from '../../dist/store/data-directory.js'
import { describeFileFault } from '../../dist/base/file-faults.js'
import { GroupCommit } from '../../dist/store/group-commit.js'
import { LevelStore } from '../../dist/store/level-store.js'
import { openPeerStore } from './open-peer-store.js'

const failureOf = (promise) =>
  promise.then(
    () => expect.fail('expected a failure'),
    (error) => error,
  )
const record = (key, ...bytes) => ({ key, value: Uint8Array.from(bytes) })

/** Bytes that do not compress, and are the same for the same seed. */
const noise = (seed, length) =>
  new Uint8Array(createCipheriv('aes-128-ctr', `${seed}`.padStart(16), Buffer.alloc(16)).update(Buffer.alloc(length)))

async function recordsOf(store) {
  const records = []
  for await (const page of store.pages()) records.push(...page)
  return records
}

describe('stores', () => {
  let folder
  beforeEach(async () => (folder = await mkdtemp(join(tmpdir(), 'siftcast-test-'))))
  afterEach(() => rm(folder, { recursive: true }))
  const openOnDisk = () => openPeerStore(folder)

  describe("of a peer's records", () => {
    let store
    beforeEach(async () => (store = await openOnDisk()))
    afterEach(() => store.close())

    async function bytesOfFiles(pattern) {
      const files = (await readdir(join(folder, 'records'))).filter((file) => pattern.test(file))
      const sizes = await Promise.all(files.map(async (file) => (await stat(join(folder, 'records', file))).size))
      return sizes.reduce((sum, size) => sum + size, 0)
    }

    it('behave as a sorted map', async () => {
      const model = new Map()
      const name = fc.string({ unit: fc.constantFrom('a', 'b', '/', '~'), minLength: 1, maxLength: 3 })
      const value = fc.option(fc.uint8Array(), { nil: undefined })
      const records = fc.array(fc.record({ key: name.map((each) => `core/${each}`), value }))
      const property = fc.asyncProperty(records, async (written) => {
        await store.write(written, [])
        for (const { key, value } of written) model.set(key, value)
        const keys = [...model.keys()].filter((each) => model.get(each)).sort()
        expect(await recordsOf(store)).to.eql(keys.map((each) => ({ key: each, value: model.get(each) })))
      })
      await fc.assert(property, { seed: 1, numRuns: 60 })
    })

    it('give many records in order', async () => {
      const records = Array.from({ length: 1000 }, (_, at) => record(`core/${1000 + at}`, at))
      await store.write(records.toReversed(), [])
      expect(await recordsOf(store)).to.eql(records)
    })

    it('stay small, however often they are rewritten and deleted', async () => {
      // LevelDB's list of files notes keys, so long ones fill it soon.
      const keyOf = (number) => `core/${'k'.repeat(1000)}/${number}`
      const most = { all: 0, bookkeeping: 0 }
      for (let number = 1; number <= 200; number++) {
        const value = noise(number, 200_000)
        await store.write([{ key: keyOf(number), value }, { key: keyOf(number - 1) }], [])
        most.all = Math.max(most.all, await bytesOfFiles(/./))
        most.bookkeeping = Math.max(most.bookkeeping, await bytesOfFiles(/^MANIFEST/))
      }
      expect(most.all).to.be.below(1.5 * 1024 * 1024)
      expect(most.bookkeeping).to.be.below(300 * 1024)
      expect((await recordsOf(store)).map(({ key }) => key)).to.eql([keyOf(200)])
    })

    it('lose what was deleted when they are closed', async () => {
      await store.write([{ key: 'core/a', value: noise(1, 100_000) }], [])
      await store.close()
      store = await openOnDisk()
      await store.write([{ key: 'core/a' }], [])
      await store.close()
      expect(await bytesOfFiles(/\.(log|ldb)$/)).to.be.below(1000)
    })
  })

  describe('in a data directory', () => {
    async function fill() {
      const store = await openOnDisk()
      await store.write([record('core/a', 1)], [{ name: '0123456789abcdef', bytes: noise(1, 100) }])
      await store.close()
    }

    async function snapshot() {
      const entries = await readdir(folder, { recursive: true, withFileTypes: true })
      const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
      // The store that is only a lock holds no data.
      const kept = paths.filter((path) => !path.startsWith(join(folder, 'peer')))
      return Promise.all(kept.sort().map(async (path) => [path, await readFile(path, 'hex')]))
    }

    const harms = {
      'a newer format': [() => writeFile(join(folder, 'format'), 'siftcast 3\n'), 'upgrade siftcast'],
      'a format that was set back': [() => writeFile(join(folder, 'format'), 'siftcast 1\n'), 'put "siftcast 2" back'],
      'an unreadable format': [() => writeFile(join(folder, 'format'), 'what'), 'damaged'],
      'a missing format': [() => rm(join(folder, 'format')), 'damaged'],
    }
    for (const [name, [harm, words]] of Object.entries(harms)) {
      it(`refuses ${name}, and overwrites nothing`, async () => {
        await fill()
        await harm()
        const before = await snapshot()
        const error = await failureOf(openOnDisk())
        expect(error.code).to.equal('ERR_STORE')
        expect(error.message).to.include(words).and.include(folder)
        expect(await snapshot()).to.eql(before)
      })
    }

    it('has format 1 until a peer that listens has used it', async () => {
      const directory = await openDataDirectory(folder)
      await directory.identity()
      await (await directory.durables.open('logs', 'alerts')).close()
      expect(await readFile(join(folder, 'format'), 'utf8')).to.equal('siftcast 1\n')
      await fill()
      expect(await readFile(join(folder, 'format'), 'utf8')).to.equal('siftcast 2\n')
    })

    it("reads a position from the first release's slot, and leaves no pointer to it after a write", async () => {
      const { durables } = await openDataDirectory(folder)
      await (await durables.open('logs', 'alerts')).close()
      const [{ path }] = await durables.list()
      const slot = Buffer.from('0000000000000001000000000000012c', 'hex')
      const [old, later] = [noise(1, 300), noise(2, 300)]
      let level = await LevelStore.open(path)
      await level.write([
        { key: 'position\0', value: slot },
        { key: '\x7ftally', value: slot },
        { key: '\x7fvalue/1ffffffffffffe', value: old },
      ])
      await level.close()

      const store = await durables.open('logs', 'alerts')
      expect(await store.get('position')).to.eql(old)
      await store.write([{ key: 'position', value: later }])
      await store.close()
      level = await LevelStore.open(path)
      expect(await recordsOf({ pages: () => level.pages('') })).to.eql([{ key: 'position', value: later }])
      await level.close()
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
