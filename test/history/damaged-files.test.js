import promises, { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { mock } from 'node:test'
import { expect } from 'chai'
import { failureOf, range, Testnet, until, useTestnet, watch } from '../support/testnet.js'
import { fetchAll } from './commands.js'

const SCHEMA = { name: 'orders', history: { age: '1h' } }
const COUNT = 500
const PAGE_BYTES = 4096

const textOf = (n) => `"n":${n},`

async function publishOneByOne(domain, numbers) {
  // The payloads make several blocks of them.
  for (const n of numbers) await domain.publish({ n, item: 'tea' }, { payload: new Uint8Array(1000).fill(1) })
}

async function fileWith(dataDir, n) {
  for (const name of await readdir(join(dataDir, 'history'))) {
    const path = join(dataDir, 'history', name)
    // A running peer may have just replaced it.
    const bytes = await readFile(path).catch(() => '')
    if (bytes.includes(textOf(n))) return { path, bytes }
  }
}

/** Rewrites the file that holds event `n`. `change` is given its bytes and where the event lies, and may give none. */
async function harm(dataDir, n, change) {
  const { path, bytes } = await fileWith(dataDir, n)
  const changed = change(bytes, bytes.indexOf(textOf(n)))
  await (changed === undefined ? rm(path) : writeFile(path, changed))
}

const flipBit = (bytes, at) => bytes.fill(bytes[at] ^ 4, at, at + 1)

async function read(domain) {
  const gaps = []
  const events = await fetchAll(domain, '', { onGap: (gap) => gaps.push(gap) })
  return { numbers: events.map(({ data }) => data.n), hasGap: gaps.length > 0 }
}

describe('history: damaged files', () => {
  const net = useTestnet()
  const originals = new Testnet()
  let original
  before(async () => {
    const peer = await originals.full({ dataDir: (original = await originals.folder()) })
    await publishOneByOne(await peer.domain(SCHEMA), range(COUNT))
    await peer.stop()
  })
  after(() => originals.stop())

  async function copyOf(folder) {
    const copy = await net.folder()
    await cp(folder, copy, { recursive: true })
    return copy
  }

  async function start(dataDir, schema = SCHEMA.name) {
    const peer = await net.full({ dataDir, bootstrap: [] })
    const { warnings } = watch(peer)
    const said = () => warnings.flatMap(({ kind, message }) => (kind === 'store' ? message : [])).join('\n')
    return { peer, said, orders: await peer.domain(schema) }
  }

  for (const [what, n, change, lost] of [
    ['the last synced records are cut off', 490, (bytes, at) => bytes.subarray(0, at), range(10, 490)],
    ['the last synced records are zeroed', 490, (bytes, at) => bytes.fill(0, at), range(10, 490)],
    ['a bit is wrong in the last record', 499, flipBit, [499]],
    ['a bit is wrong in the last block', 495, flipBit, [495]],
    ['a bit is wrong in an early block', 7, flipBit, [7]],
    ['the file is gone', 0, () => undefined, range(COUNT)],
  ]) {
    it(`give a sole holder's readers a gap and all the rest, if ${what}`, async () => {
      const dataDir = await copyOf(original)
      await harm(dataDir, n, change)
      const expected = { numbers: range(COUNT + 1).filter((each) => !lost.includes(each)), hasGap: true }

      const { peer, orders, said } = await start(dataDir)
      await publishOneByOne(orders, [COUNT])
      expect(await read(orders)).to.eql(expected)
      expect(said()).to.include('history of orders is damaged')
      await peer.stop()
      expect(await read((await start(dataDir)).orders)).to.eql(expected)
    })
  }

  it('lose only the unacknowledged tail, if a later page reached the disk and an earlier one did not', async () => {
    const dataDir = await net.folder()
    const before = await start(dataDir, SCHEMA)
    await publishOneByOne(before.orders, range(10))
    const image = await copyOf(dataDir)
    // Each is a batch, and all are written before the first is synced.
    const payload = new Uint8Array(300_000).fill(1)
    await Promise.all(range(3, 10).map((n) => before.orders.publish({ n, item: 'tea' }, { payload })))
    await before.peer.stop()
    await cp(join(dataDir, 'history'), join(image, 'history'), { recursive: true })
    await harm(image, 10, (bytes, at) => bytes.fill(0, at, at + PAGE_BYTES))

    const { orders, said } = await start(image)
    await publishOneByOne(orders, [13])
    expect(await read(orders)).to.eql({ numbers: [...range(10), 13], hasGap: false })
    expect(said()).to.equal('')
  })

  it('stop a start, if one cannot be opened and may yet be whole', async () => {
    const dataDir = await copyOf(original)
    const { path } = await fileWith(dataDir, 0)
    const { open } = promises
    const refusing = async (file, ...rest) => {
      if (file === path) throw Object.assign(new Error('permission denied'), { code: 'EACCES' })
      return open(file, ...rest)
    }
    // File modes do not hold back a test that runs as root.
    const stub = mock.method(promises, 'open', refusing)
    syncBuiltinESMExports()
    const error = await failureOf(start(dataDir)).finally(() => {
      stub.mock.restore()
      syncBuiltinESMExports()
    })

    expect(error).to.include({ code: 'ERR_STORE' })
    expect(await read((await start(dataDir)).orders)).to.eql({ numbers: range(COUNT), hasGap: false })
  })

  it('are mended by two holders from each other', async () => {
    const folders = [await copyOf(original), await net.folder()]
    const peers = [await net.full({ dataDir: folders[0] }), await net.full({ dataDir: folders[1] })]
    await until(() => peers.every((peer) => peer.status().logs.some(({ entries }) => entries === COUNT)))
    // Once this is acknowledged, both have synced all before it.
    await publishOneByOne(await peers[0].domain(SCHEMA.name), [COUNT])
    await Promise.all(peers.map((peer) => peer.stop()))
    await harm(folders[0], 495, flipBit)
    await harm(folders[1], 490, flipBit)

    const first = await net.full({ dataDir: folders[0], bootstrap: [] })
    await net.full({ dataDir: folders[1], bootstrap: first.addresses() })
    const orders = await first.domain(SCHEMA.name)
    // Damage is found when its block is read.
    await until(async () => !(await read(orders)).hasGap)
    expect((await read(orders)).numbers).to.eql(range(COUNT + 1))
    await until(async () => (await fileWith(folders[0], 495)) && (await fileWith(folders[1], 490)))
  })

  it('come back whole with the schema, if all the small records are lost', async () => {
    const dataDir = await copyOf(original)
    await rm(join(dataDir, 'records'), { recursive: true })
    await (await net.full({ dataDir })).stop()
    await rm(join(dataDir, 'records'), { recursive: true })

    const { orders, said } = await start(dataDir, SCHEMA)
    expect(await read(orders)).to.eql({ numbers: range(COUNT), hasGap: false })
    expect(said()).to.include('records is damaged or missing')
  })
})
