// Data directories that the real first release wrote, opened by this one.
import { spawnSync } from 'node:child_process'
import { cp, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { expect } from 'chai'
import { temporaryFolder } from '../../bench/processes.js'
import { fetchAll, numbersIn } from '../history/commands.js'
import { Random } from '../simulator/world/random.js'
import { bundled } from '../support/bundled.js'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { firstReleaseFolder } from '../support/first-release.js'
import { ANY_PORT, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'
import { useFirstRelease } from './old-peers.js'
import { Ledger } from './ledger.js'
import { Member } from './member.js'

const SMALL_DIRECTORY = fileURLToPath(new URL('../history/fixtures/format-1', import.meta.url))
const HISTORY = { version: 3, attributes: { size: 'number' }, history: { age: '1h', latestBy: ['by', 'kind'] } }
const ALL = { filter: '', matches: () => true, order: 'publisher' }
const MAX_STEPS = 200
const PAGE_BYTES = 4096

const first = () => ({ bin: join(firstReleaseFolder(), 'bin/siftcast.js') })
const nodeOn = (dataDir) => ['node', '--listen', ANY_PORT, '--data-dir', dataDir]
const formatOf = async (dataDir) => Number((await readFile(join(dataDir, 'format'), 'utf8')).split(' ')[1])

async function untilReady(node) {
  await node.waitForLine('stderr', /^ready/)
  return node.waitForLine('stdout', /^\/ip4/)
}

describe('the upgrade of a data directory', () => {
  const net = useTestnet()
  useFirstRelease()
  afterEach(stopAllClis)
  let openStore
  before(() => (openStore = bundled(new URL('programs/open-store.js', import.meta.url))))

  async function copyOf(folder) {
    const copy = await net.folder()
    await cp(folder, copy, { recursive: true })
    return copy
  }

  /** A peer of this release finds these events in it, and leaves nothing of the old store or the upgrade. */
  async function expectOpensWith(dataDir, domain, numbers) {
    const peer = await net.full({ dataDir, bootstrap: [] })
    const { warnings } = watch(peer)
    expect((await fetchAll(await peer.domain(domain))).map(({ data }) => data.n)).to.eql(numbers)
    await peer.stop()
    expect(warnings.filter(({ kind }) => kind === 'store')).to.eql([])
    expect(await readdir(dataDir)).to.not.include('upgrading')
    expect((await readdir(join(dataDir, 'peer'))).filter((name) => name.endsWith('.ldb'))).to.eql([])
  }

  /** Runs a command on a copy of a directory, on a disk with this much free room. Gives its result, and what it left. */
  async function onSmallDisk(test, folder, freeBytes, argsOf, options) {
    const [disk, dataDir] = [await net.folder(), await net.folder()]
    if (spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', disk]).status !== 0) test.skip()
    const script = `disk=$1 from=$2 to=$3 free=$4; shift 4
      mount -t tmpfs none "$disk" && cp -r "$from/." "$disk" &&
      mount -o remount,size=$(($(df -B1 --output=used "$disk" | tail -1) + free)) "$disk" || exit 99
      timeout 60 "$@"; code=$?; cp -r "$disk/." "$to"; exit $code`
    const launcher = ['unshare', '-rm', 'sh', '-c', script, 'sh', disk, folder, dataDir, String(freeBytes)]
    return { ...(await runCli(argsOf(disk), { ...options, launcher })), dataDir }
  }

  it('keeps history, latest values, schemas, known peers, identity and durable positions', async () => {
    const members = [1, 2].map(
      (seed) => new Member({ seed, release: 'first' }, { listen: [ANY_PORT], identity: undefined }),
    )
    const guests = range(6, 101).map((seed) => new Member({ seed, release: 'first' }, {}))
    net.afterStop(() => Promise.all([...members, ...guests].map((member) => member.kill())))
    await members[0].start()
    await Promise.all([members[1], ...guests].map((member) => member.start(members[0])))
    const ledger = new Ledger('readings')
    await members[0].call('announce', { name: ledger.domain, ...HISTORY })
    const durable = await ledger.read(members, [{ ...ALL, options: { durable: 'reader' } }])
    // With this many publishers, a position is long enough to lie in a slot.
    for (const count of [1, 300]) await ledger.publish([...members, ...guests], count)
    for (const reader of durable) await reader.expectExactly(ledger.events)
    await ledger.publish([...members, ...guests])
    const ids = members.map(({ id }) => id)
    await Promise.all([...members, ...guests].map((member) => member.kill()))

    for (const member of members) member.release = 'current'
    // Neither is given the other's address.
    await Promise.all(members.map((member) => member.start()))
    await members[0].untilLinked(members[1])
    expect(members.map(({ id }) => id)).to.eql(ids)
    const { domains } = await members[1].call('status')
    expect(domains.find(({ name }) => name === ledger.domain)).to.include({ version: HISTORY.version })
    for (const reader of durable) await (await reader.open()).read()
    await ledger.expectDelivered([...durable, ...(await ledger.read(members, [{ ...ALL, options: { fetch: true } }]))])
    const latest = [...new Map(ledger.events.map((event) => [`${event.data.by} ${event.data.kind}`, event])).values()]
    const readers = await ledger.read(members, [{ ...ALL, order: 'none', options: { fetch: true, latest: true } }])
    await ledger.expectDelivered(readers, latest)
  })

  it('is not begun by commands that do not listen, so both releases take turns on a durable name', async () => {
    const [hub, dataDir] = [await net.full(), await net.folder()]
    const publishers = await Promise.all(range(12).map(() => net.light()))
    const jobs = await Promise.all(publishers.map((peer) => peer.domain({ name: 'jobs', history: { age: '1h' } })))
    const flags = ['--durable', 'worker', '--since', 'all', '--count', `${jobs.length}`, '--data-dir', dataDir]
    for (const [turn, release] of [{}, first(), {}, first(), {}].entries()) {
      const numbers = range(jobs.length, turn * jobs.length)
      await Promise.all(numbers.map((n, at) => jobs[at].publish({ n })))
      const { code, stdout, stderr } = await runCli(
        ['sub', 'jobs', ...flags, '--bootstrap', hub.addresses()[0]],
        release,
      )
      expect(code, stderr).to.equal(0)
      expect(numbersIn(stdout)).to.have.members(numbers)
    }
    expect(await formatOf(dataDir)).to.equal(1)
  })

  it('removes nothing of a domain at its bound, and keeps every latest value once new events make room for key cells', async () => {
    const holder = new Member({ seed: 1, release: 'first' }, { listen: [ANY_PORT] })
    net.afterStop(() => holder.kill())
    await holder.start()
    await holder.call('announce', { name: 'full', history: { bytes: '8MiB', latestBy: ['n'] } })
    const text = 'x'.repeat(200)
    for (const round of range(80))
      await holder.call(
        'publish',
        'full',
        range(200, 200 * round).map((n) => ({ n, text })),
      )
    const fetch = async (...flags) =>
      numbersIn((await runCli(['fetch', 'full', ...flags, '--bootstrap', holder.address])).stdout)
    const before = await fetch('--latest')
    expect(before.length).to.be.within(8000, 15_000)
    await holder.kill()

    holder.release = 'current'
    await holder.start()
    expect([(await fetch('--latest')).sort(), (await fetch()).sort()]).to.eql([before.sort(), before])

    const rewritten = before.slice(0, 200).map((n) => ({ n, text }))
    await until(async () => {
      // It takes about 20 of these, and a fetch costs far more than one.
      for (let count = 0; count < 10; count++) await holder.call('publish', 'full', rewritten)
      return new Set(await fetch()).size < before.length / 2
    }, 'the key cells to be fed')
    expect((await fetch('--latest')).sort()).to.eql(before)
  })

  it('survives a kill at each step that reaches the disk', async () => {
    const formats = new Set()
    for (let step = 1; ; step++) {
      const dataDir = await copyOf(SMALL_DIRECTORY)
      const { code, signal, stderr } = await runCli([dataDir, String(step)], { bin: openStore })
      if (code === 0) break
      expect([signal, step < MAX_STEPS], stderr).to.eql(['SIGKILL', true])
      formats.add(await formatOf(dataDir))
      await expectOpensWith(dataDir, 'tanks', range(4))
    }
    expect([...formats]).to.eql([1, 2])
  })

  it('survives a disk that fills at any page', async function () {
    for (let pages = 0; ; pages++) {
      const { code, stderr, dataDir } = await onSmallDisk(this, SMALL_DIRECTORY, pages * PAGE_BYTES, (disk) => [disk], {
        bin: openStore,
      })
      await expectOpensWith(dataDir, 'tanks', range(4))
      if (code === 0) return expect(pages).to.be.above(3)
      expect(stderr).to.include('the disk is full')
      expect(pages).to.be.below(MAX_STEPS)
    }
  })

  describe('with a long history', () => {
    const NUMBERS = range(60_000)
    const original = temporaryFolder()

    before(async () => {
      const node = startCli(nodeOn(original), first())
      const lines = NUMBERS.map((n) => `{"n":${n},"text":"${`${n * 2_654_435_761}`.repeat(25)}"}\n`)
      const args = ['pub', 'long', '--history', '1h', '--bootstrap', await untilReady(node)]
      expect(await runCli(args, { ...first(), input: lines.join('') })).to.include({ code: 0 })
      await node.stop()
    })

    async function expectFirstReleaseOpens(dataDir) {
      const node = startCli(nodeOn(dataDir), first())
      const { stdout } = await runCli(['fetch', 'long', '--bootstrap', await untilReady(node)], first())
      expect(numbersIn(stdout)).to.eql(NUMBERS)
      await node.stop()
    }

    it('shows its progress, and keeps either release out while the other has the directory', async () => {
      const dataDir = await copyOf(original)
      const old = startCli(nodeOn(dataDir), first())
      await untilReady(old)
      expect((await runCli(nodeOn(dataDir))).stderr).to.include('in use by another peer')
      expect(await readdir(dataDir)).to.have.members(await readdir(original))
      await old.stop()

      const node = startCli(nodeOn(dataDir))
      await node.waitForLine('stderr', /^upgrading/)
      node.child.kill('SIGSTOP')
      expect((await runCli(nodeOn(dataDir), first())).stderr).to.include('in use by another peer')
      node.child.kill('SIGCONT')
      await untilReady(node)
      const percents = node
        .lines('stderr')
        .flatMap((line) => /^upgrading .* (\d+)%$/.exec(line)?.slice(1).map(Number) ?? [])
      expect(percents).to.eql([...new Set([0, ...percents, 100])].sort((a, b) => a - b))
      expect(percents.length).to.be.within(4, 11)
      expect((await runCli(nodeOn(dataDir), first())).stderr).to.match(/format 2.*upgrade siftcast/)
    })

    it('survives kills at random moments, and the first release can still use what is left', async () => {
      const random = new Random(1)
      let dataDir = await copyOf(original)
      let unfinished = 0
      for (let kills = 0; kills < 16; kills++) {
        const node = startCli(nodeOn(dataDir))
        const percent = random.between(0, 100)
        await node.waitUntil(() => Number(/(\d+)%\n(?!upgrading)/.exec(node.stderr)?.[1]) >= percent)
        await sleep(random.between(0, 30))
        await node.stop()
        if ((await formatOf(dataDir)) === 1) {
          if (unfinished++ % 6 === 0) await expectFirstReleaseOpens(dataDir)
        } else {
          await expectOpensWith(dataDir, 'long', NUMBERS)
          dataDir = await copyOf(original)
        }
      }
      expect(unfinished).to.be.above(0)
      await expectOpensWith(dataDir, 'long', NUMBERS)
    })

    it('gives up on a full disk, and gives the room back', async function () {
      const { code, stderr, dataDir } = await onSmallDisk(this, original, 8_000_000, nodeOn)
      expect(stderr).to.match(/%\n.*the disk is full/)
      expect(code).to.equal(2)
      expect(await readdir(dataDir)).to.have.members(await readdir(original))
      await expectFirstReleaseOpens(dataDir)
      await expectOpensWith(dataDir, 'long', NUMBERS)
    })

    it('stops at the signal of createPeer, and leaves the directory free', async () => {
      const [dataDir, stop] = [await copyOf(original), new AbortController()]
      const onUpgrade = (share) => share > 0.3 && stop.abort(new Error('enough'))
      expect(await failureOf(net.full({ dataDir, onUpgrade, signal: stop.signal }))).to.equal(stop.signal.reason)
      expect(await readdir(dataDir)).to.have.members(await readdir(original))
      await expectOpensWith(dataDir, 'long', NUMBERS)
    })
  })
})
