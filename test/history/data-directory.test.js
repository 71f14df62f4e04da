import { spawn, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { expect } from 'chai'
import { ClassicLevel } from 'classic-level'
import { BIN, cleanEnvironment, runCli } from '../support/cli.js'
import { ANY_PORT, collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'
import { fetchAll } from './commands.js'

// Every later release must open these directories as they are. Never make them again: give a new format a fixture of its own.
const FORMAT_1 = fileURLToPath(new URL('fixtures/format-1', import.meta.url))
const FORMAT_1_SLOTS = fileURLToPath(new URL('fixtures/format-1-slots', import.meta.url))
const FORMAT_2 = fileURLToPath(new URL('fixtures/format-2', import.meta.url))
const OWNER = '12D3KooWPcsJXc4GDQ3TNSNXd39s1W8zzwdH8bSKLjKzXy7Y7w8h'

const numbersOf = (events) => events.map(({ data }) => data.n)

async function contentsOf(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true })
  // LevelDB's lock and its notes hold no data.
  const files = entries.filter((entry) => entry.isFile() && !/^(LOCK|LOG)/.test(entry.name))
  const paths = files.map((entry) => join(entry.parentPath, entry.name))
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await readFile(path, 'hex')])))
}

async function flipByte(path, at) {
  const bytes = await readFile(path)
  bytes[at] ^= 1
  await writeFile(path, bytes)
}

describe('history: the data directory', () => {
  const net = useTestnet()

  async function copyOf(folder) {
    const copy = await net.folder()
    await cp(folder, copy, { recursive: true })
    return copy
  }

  it('opens format 1, with its identity, schema, history and durable position', async () => {
    const shares = []
    const peer = await net.full({ dataDir: await copyOf(FORMAT_1), onUpgrade: (share) => shares.push(share) })
    // A light peer checks every signature.
    const tanks = await (await net.light()).domain('tanks')
    const events = await fetchAll(tanks)

    expect(shares).to.eql([0, 1])
    expect(peer.id).to.equal(OWNER)
    expect(tanks.schema.version).to.equal(2)
    expect(events.map(({ json }) => json)).to.eql([
      '{"n":0,"tank":"north","litres":10}',
      '{"n":1,"tank":"south","litres":20}',
      '{"n":2,"tank":"north","litres":30}',
      '{"n":3,"tank":"west","serial":12345678901234567890}',
    ])
    expect(events[3]).to.deep.include({
      id: `${OWNER}.6af88ba3742ae5e2.0`,
      publisher: OWNER,
      time: 1798179752165,
      payload: Uint8Array.from([0, 1, 255]),
    })
    expect(numbersOf(await fetchAll(tanks, '', { latest: true }))).to.eql([1, 2, 3])
    const audit = collect(await (await peer.domain('tanks')).subscribe('', { durable: 'audit' }))
    expect(await audit.numbers(2)).to.eql([2, 3])
  })

  it('opens format 1 with values in slots and batches with a digest, and adds to it', async () => {
    const dataDir = await copyOf(FORMAT_1_SLOTS)
    const before = await net.full({ dataDir })
    const counts = await before.domain({ name: 'counts', version: 2, history: { bytes: '1MiB' } })
    for (const n of range(3, 120)) await counts.publish({ n, text: 'x'.repeat(300) })
    await before.stop()

    const after = await net.full({ dataDir, bootstrap: [] })
    const reader = await (await net.light({ bootstrap: after.addresses() })).domain('counts')
    expect(numbersOf(await fetchAll(reader))).to.eql(range(103, 20))
    expect(numbersOf(await fetchAll(reader, 'n = 33 OR n = 111'))).to.eql([33, 111])
  })

  it('opens format 2, with its history, latest values, removals and durable position', async () => {
    const peer = await net.full({ dataDir: await copyOf(FORMAT_2), onUpgrade: () => expect.fail('an upgrade') })
    const { warnings } = watch(peer)
    const reader = await net.light()
    const [readings, tanks] = [await reader.domain('readings'), await reader.domain('tanks')]
    const events = await fetchAll(readings)

    expect(readings.schema.version).to.equal(2)
    expect(numbersOf(events)).to.eql(range(4))
    expect(events[3]).to.deep.include({ publisher: peer.id, payload: Uint8Array.of(0, 1, 255) })
    expect(numbersOf(await fetchAll(readings, 'n = 1'))).to.eql([1])
    expect(numbersOf(await fetchAll(tanks, '', { latest: true }))).to.have.members([1, 4])
    const audit = collect(await (await peer.domain('readings')).subscribe('', { durable: 'audit' }))
    expect(await audit.numbers(2)).to.eql([2, 3])
    expect(warnings.filter(({ kind }) => kind === 'store')).to.eql([])
  })

  const harms = {
    'a newer format': [(folder) => writeFile(join(folder, 'format'), 'siftcast 3\n'), /format 3.*upgrade siftcast/],
    'a changed byte in the journal': [(folder) => flipByte(join(folder, 'peer/000006.log'), 200), /damaged.*backup/],
    'a missing table': [(folder) => rm(join(folder, 'peer/000005.ldb')), /damaged.*backup/],
    'a missing journal': [(folder) => rm(join(folder, 'peer/000006.log')), /damaged.*backup/],
    'a damaged list of files': [(folder) => flipByte(join(folder, 'peer/MANIFEST-000004'), 100), /damaged.*backup/],
    'a lost identity': [(folder) => writeFile(join(folder, 'identity.key'), ''), /identity\.key/],
  }
  for (const [name, [harm, words]] of Object.entries(harms)) {
    it(`refuses ${name}, and overwrites nothing`, async () => {
      const dataDir = await copyOf(FORMAT_1)
      await harm(dataDir)
      const before = await contentsOf(dataDir)

      expect((await failureOf(net.full({ dataDir }))).message).to.match(words)
      expect(await contentsOf(dataDir)).to.eql(before)
    })
  }

  it('refuses a changed byte in a table, and is whole again once that is put right', async () => {
    const dataDir = await copyOf(FORMAT_1)
    const table = join(dataDir, 'peer/000005.ldb')
    await flipByte(table, 400)
    expect((await failureOf(net.full({ dataDir }))).message).to.match(/damaged.*backup/)

    await flipByte(table, 400)
    const peer = await net.full({ dataDir })
    expect(numbersOf(await fetchAll(await peer.domain('tanks')))).to.eql(range(4))
  })

  for (const [name, harm] of Object.entries({
    'a wrong value in a slot': async (level, [one, other]) => level.put(one, await level.get(other)),
    'a value that is missing from its slot': (level, [one]) => level.del(one),
  })) {
    it(`does not upgrade a store with ${name}, and leaves its records as they were`, async () => {
      const dataDir = await copyOf(FORMAT_1_SLOTS)
      const recordsAfter = async (change) => {
        const level = new ClassicLevel(join(dataDir, 'peer'), { valueEncoding: 'buffer' })
        await change?.(level, await level.keys({ gte: '\x7fvalue/' }).all())
        return level
          .iterator()
          .all()
          .finally(() => level.close())
      }
      const before = await recordsAfter(harm)

      expect((await failureOf(net.full({ dataDir }))).message).to.match(/damaged.*backup/)
      expect(await readdir(dataDir)).to.have.members(await readdir(FORMAT_1_SLOTS))
      expect(await readFile(join(dataDir, 'format'), 'utf8')).to.equal('siftcast 1\n')
      expect(await recordsAfter()).to.eql(before)
    })
  }

  it('refuses a second node on a directory in use, and the first goes on', async () => {
    const dataDir = await copyOf(FORMAT_1)
    const first = await net.full({ dataDir })
    const addresses = await readFile(join(dataDir, 'addresses'), 'utf8')
    // A refusal within the first one's process must not cost it its lock.
    expect((await failureOf(net.full({ dataDir }))).message).to.include('in use by another peer')

    const { code, stdout, stderr } = await runCli(['node', '--listen', ANY_PORT, '--data-dir', dataDir])
    expect([code, stdout]).to.eql([2, ''])
    expect(stderr).to.match(/^[^\n]*is in use by another peer[^\n]*\n$/)
    expect(await readFile(join(dataDir, 'addresses'), 'utf8')).to.equal(addresses)
    await (await first.domain('tanks')).publish({ n: 4 })
    await first.stop()
    const again = await net.full({ dataDir, bootstrap: [] })
    expect(numbersOf(await fetchAll(await again.domain('tanks')))).to.eql(range(5))
  })

  it('says that the disk is full, and acknowledges only what it has stored', async function () {
    // The node gets a mount namespace of its own, in which the folder is a disk of 256 KiB.
    const folder = await net.folder()
    const onSmallDisk = ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=256k none "$0" && exec "$@"', folder]
    if (spawnSync('unshare', [...onSmallDisk, 'true']).status !== 0) this.skip()
    const command = [process.execPath, BIN, 'node', '--listen', ANY_PORT, '--data-dir', folder]
    const node = spawn('unshare', [...onSmallDisk, ...command], { env: cleanEnvironment() })
    const closed = once(node, 'close')
    net.afterStop(() => node.kill('SIGKILL') && closed)
    let stderr = ''
    node.stderr.on('data', (text) => (stderr += text))
    const [address] = await once(createInterface({ input: node.stdout }), 'line')

    const client = await net.light({ bootstrap: [address], limits: { acknowledgeTimeoutMs: 20_000 } })
    const scans = await client.domain({ name: 'scans', history: { age: '1h' } })
    let acknowledged = 0
    const fill = async () => {
      for (; acknowledged < 100; acknowledged++)
        await scans.publish({ n: acknowledged }, { payload: randomBytes(20_000) })
    }
    expect((await failureOf(fill())).message).to.include('the disk is full')
    await until(() => stderr.includes('the disk is full'))
    expect(acknowledged).to.be.within(1, 12)
    expect(numbersOf(await fetchAll(scans))).to.eql(range(acknowledged))
    await (await client.domain('plain')).publish({ needs: 'no disk' })

    const roomy = await net.full({ dataDir: await copyOf(`/proc/${node.pid}/root${folder}/`) })
    expect(numbersOf(await fetchAll(await roomy.domain('scans')))).to.eql(range(acknowledged))
  })
})
