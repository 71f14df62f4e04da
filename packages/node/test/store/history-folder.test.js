import { fstatSync, statSync } from 'node:fs'
import { mkdtemp, open, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import { openDataDirectory } from '../../dist/store/data-directory.js'
import { HistoryFolder } from '../../dist/store/history-folder.js'

const nameOf = (number) => number.toString(16).padStart(16, '0')
const change = (number, text) => ({ name: nameOf(number), bytes: text === undefined ? text : Buffer.from(text) })
const fault = (code) => Object.assign(new Error(code), { code })
const failureOf = (promise) => promise.then(expect.fail, (error) => error)

describe('the files of history', () => {
  let root, path, history, restores
  beforeEach(async () => {
    root = await mkdtemp(join(tmpdir(), 'siftcast-test-'))
    history = await HistoryFolder.open((path = join(root, 'history')))
    restores = []
  })
  afterEach(async () => {
    for (const restore of restores) restore()
    await history.close()
    await rm(root, { recursive: true })
  })

  const textOf = async (number, ...range) => Buffer.from(await history.read(nameOf(number), ...range)).toString()

  /** Puts `standIn(original, handle, ...args)` in place of a method of all file handles. */
  async function intercept(method, standIn) {
    const handle = await open(process.execPath)
    await handle.close()
    const prototype = Object.getPrototypeOf(handle)
    const original = prototype[method]
    prototype[method] = function (...args) {
      return standIn(original.bind(this), this, ...args)
    }
    restores.push(() => (prototype[method] = original))
  }

  /** Gives a function that tells which of some paths were synced since it was last called. */
  async function watchSyncs() {
    const synced = []
    for (const method of ['sync', 'datasync'])
      await intercept(method, (original, { fd }) => original().then(() => synced.push(fstatSync(fd).ino)))
    return (...paths) => {
      const inodes = synced.splice(0)
      return paths.map((each) => inodes.includes(statSync(each).ino))
    }
  }

  it('are appended to, deleted and read as a map of byte strings would be', async () => {
    const model = new Map()
    const number = fc.nat(3)
    const changes = fc.array(fc.tuple(number, fc.option(fc.string(), { nil: undefined })))
    const property = fc.asyncProperty(changes, number, fc.nat(30), fc.nat(30), async (written, read, from, length) => {
      await history.write(written.map((each) => change(...each)))
      for (const [each, text] of written) {
        if (text === undefined) model.delete(each)
        else model.set(each, (model.get(each) ?? '') + text)
      }
      expect(await history.list()).to.eql(
        [...model].sort().map(([at, text]) => ({ name: nameOf(at), size: text.length })),
      )
      expect(await textOf(read, from, length)).to.equal((model.get(read) ?? '').slice(from, from + length))
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  it('leave out whatever else lies in their folder', async () => {
    await writeFile(join(path, '.DS_Store'), 'x')
    expect(await history.list()).to.eql([])
  })

  it('are synced, with their folder when one comes or goes', async () => {
    const synced = await watchSyncs()
    const file = join(path, nameOf(1))
    await history.write([change(1, 'a'), change(2, 'b')])
    expect(synced(file, path)).to.eql([true, true])
    await history.write([change(1, '')])
    expect(synced(file, path)).to.eql([true, false])
    await history.write([change(2)])
    expect(synced(file, path)).to.eql([false, true])
  })

  it('lie in a data directory whose own names are synced', async () => {
    const synced = await watchSyncs()
    const dataDir = join(root, 'above', 'data')
    const directory = await openDataDirectory(dataDir)
    expect(synced(root, join(root, 'above'), dataDir, join(dataDir, 'format'))).to.eql([true, true, true, true])
    await directory.identity()
    expect(synced(dataDir, join(dataDir, 'identity.key'))).to.eql([true, true])
    await (await directory.durables.open('logs', 'alerts')).close()
    const [{ path: position }] = await directory.durables.list()
    expect(synced(dataDir, join(dataDir, 'durable'), position)).to.eql([true, true, true])
  })

  it('are not deleted if what replaces them fails', async () => {
    await history.write([change(1, 'old')])
    const full = fault('ENOSPC')
    expect(await failureOf(history.write([change(1)], Promise.reject(full)))).to.equal(full)
    await intercept('datasync', () => Promise.reject(full))
    expect(await failureOf(history.write([change(1), change(2, 'new')]))).to.equal(full)
    expect(await textOf(1, 0, 9)).to.equal('old')
  })

  it('get the rest of a write that the system took only part of', async () => {
    await intercept('writev', (original, _, [first]) => original([first.subarray(0, 2)]))
    await history.write([change(1, 'abc'), change(1, 'def')])
    expect(await readFile(join(path, nameOf(1)), 'utf8')).to.equal('abcdef')
  })

  for (const givesWhatPrecedes of [true, false]) {
    it(`lose only the page of a bad sector, if a read across it ${givesWhatPrecedes ? 'ends there' : 'fails'}`, async () => {
      const page = 4096
      await history.write([change(1, 'a'.repeat(5 * page))])
      await intercept('read', (original, _, bytes, at, length, from) => {
        if (from >= 3 * page || from + length <= 2 * page) return original(bytes, at, length, from)
        if (from < 2 * page && givesWhatPrecedes) return original(bytes, at, 2 * page - from, from)
        return Promise.reject(fault('EIO'))
      })
      const expected = 'a'.repeat(2 * page - 100) + '\0'.repeat(page) + 'a'.repeat(2 * page)
      expect((await textOf(1, 100, 6 * page)) === expected).to.equal(true)
    })
  }

  it('end at a bad sector, and fail on a fault that may pass', async () => {
    await history.write([change(1, 'abcdef')])
    let code = 'EIO'
    await intercept('read', (original, _, bytes, at, _length, from) =>
      from < 4 ? original(bytes, at, 4 - from, from) : Promise.reject(fault(code)),
    )
    expect(await textOf(1, 1, 5)).to.equal('bcd')
    code = 'ENOMEM'
    expect((await failureOf(textOf(1, 1, 5))).code).to.equal('ENOMEM')
  })

  it('take a bounded number of descriptors, however many are written and read at once', async function () {
    if (process.platform === 'win32') this.skip()
    const numbers = Array.from({ length: 200 }, (_, at) => at)
    const [before, open] = [(await readdir('/dev/fd')).length, []]
    for (const method of ['writev', 'read']) {
      await intercept(method, async (original, _, ...args) => {
        open.push((await readdir('/dev/fd')).length - before)
        return original(...args)
      })
    }
    await history.write(numbers.map((at) => change(at, `${at}`)))
    expect(await Promise.all(numbers.map((at) => textOf(at, 0, 9)))).to.eql(numbers.map(String))
    expect(Math.max(...open)).to.be.within(64, 90)
  })
})
