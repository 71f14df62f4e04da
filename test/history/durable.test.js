import { cp, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { positionSince } from '@siftcast/multicast'
import { expect } from 'chai'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { ALL, Archive, ascending, DOMAIN, LATEST, MINUTE_MS } from './archive.js'
import { fetchAll, numbersIn } from './commands.js'

const JOBS = { name: 'jobs', history: { age: '1h' } }

describe('history: durable subscriptions', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  async function openJobs() {
    const holder = await net.full()
    const jobs = await holder.domain(JOBS)
    return { holder, publish: (numbers) => Promise.all(numbers.map((n) => jobs.publish({ n }))) }
  }

  it('runs several names on the default directory, repeats nothing after a stop, and skips nothing after a kill', async () => {
    const { holder, publish } = await openJobs()
    const env = { XDG_STATE_HOME: await net.folder() }
    const args = (name, ...rest) => ['sub', 'jobs', '--durable', name, '--bootstrap', holder.addresses()[0], ...rest]
    const [stopped, killed] = ['stopped', 'killed'].map((name) => startCli(args(name), { env }))
    await Promise.all([stopped, killed].map((cli) => cli.waitForLine('stderr', /^subscribed/)))
    const twin = await runCli(args('killed'), { env })
    expect(twin.code).to.equal(2)
    expect(twin.stderr).to.include('"killed" is in use')

    // Both end in mid-stream, and more events follow while they are away.
    let published = 0
    const exits = Promise.all([
      stopped.waitForLine('stdout', /"n":2000}/).then(() => stopped.stop('SIGINT')),
      killed.waitForLine('stdout', /"n":2000}/).then(() => killed.stop('SIGKILL')),
    ])
    await until(async () => {
      await publish(range(200, (published += 200) - 200))
      return [stopped, killed].every(({ child }) => child.exitCode !== null || child.signalCode !== null)
    })
    const [beforeStop, beforeKill] = (await exits).map(({ stdout }) => numbersIn(stdout))
    await publish(range(200, (published += 200) - 200))
    const [afterStop, afterKill] = await Promise.all(
      ['stopped', 'killed'].map(async (name) => {
        const cli = startCli(args(name), { env })
        await cli.waitForLine('stdout', new RegExp(`"n":${published - 1}}`))
        return numbersIn(cli.stdout)
      }),
    )

    expect([...beforeStop, ...afterStop]).to.eql(range(published))
    expect([...new Set([...beforeKill, ...afterKill])]).to.eql(range(published))
    expect(await readdir(join(env.XDG_STATE_HOME, 'siftcast', 'durable'))).to.have.length(2)
  })

  it('moves past an event when the loop asks for the next, and applies a changed filter from there', async () => {
    const { publish } = await openJobs()
    const jobs = await (await net.light({ dataDir: await net.folder() })).domain('jobs')
    const even = await jobs.subscribe('n IN (0, 2, 4, 6, 8)', { durable: 'worker' })
    expect((await failureOf(jobs.subscribe('', { durable: 'worker' }))).code).to.equal('ERR_DURABLE_IN_USE')
    for (const n of range(10)) await publish([n])
    for await (const { data } of even) if (data.n === 4) break

    const all = collect(await jobs.subscribe('', { durable: 'worker', since: 'all' }))
    // 3 did not match, and whether the position had passed it depends on when the subscriber heard of it.
    await until(() => all.events.at(-1)?.data.n === 9)
    expect((await all.numbers(6)).filter((n) => n !== 3)).to.eql([4, 5, 6, 7, 8, 9])
  })

  describe('siftcast durable', () => {
    const durable = (dataDir, ...args) => runCli(['durable', ...args, '--data-dir', dataDir])
    const namesIn = ({ stdout }) =>
      stdout
        .split('\n')
        .slice(1, -1)
        .map((line) => line.split(/ {2,}/).slice(0, 2))

    it('lists names while they run, and resets or removes only those that do not', async () => {
      const { holder, publish } = await openJobs()
      await publish([0])
      const [first] = await fetchAll(await holder.domain('jobs'))
      await until(() => Date.now() > Number(first.time) + 1)
      const since = new Date().toISOString()
      await publish([1])
      const dataDir = await net.folder()
      const jobs = await (await net.light({ dataDir })).domain('jobs')
      await (await jobs.subscribe('', { durable: '../night shift' })).close()
      const worker = await jobs.subscribe('', { durable: 'worker' })

      expect(namesIn(await durable(dataDir, 'list'))).to.eql([
        ['jobs', '../night shift'],
        ['jobs', 'worker'],
      ])
      for (const [args, cause] of [
        [['reset', 'jobs', 'worker', '--since', 'all'], '"worker" is in use; stop its subscriber first'],
        [['remove', 'jobs', 'worker'], '"worker" is in use; stop its subscriber first'],
        [['reset', 'jobs', 'wroker', '--since', 'all'], 'did you mean "worker"?'],
      ]) {
        const { code, stderr } = await durable(dataDir, ...args)
        expect(stderr).to.include(cause)
        expect(code).to.equal(2)
      }
      await worker.close()

      expect((await durable(dataDir, 'reset', 'jobs', 'worker', '--since', since)).code).to.equal(0)
      expect((await durable(dataDir, 'remove', 'jobs', '../night shift')).code).to.equal(0)
      expect(await readdir(join(dataDir, 'durable'))).to.have.length(1)
      await publish([2])
      const [reset, removed] = await Promise.all(
        ['worker', '../night shift'].map(async (name) => collect(await jobs.subscribe('', { durable: name }))),
      )
      await publish([3])
      expect([await reset.numbers(3), await removed.numbers(1)]).to.eql([[1, 2, 3], [3]])
    })

    it('handles a position of the first release, which has no name, and removes a damaged one', async () => {
      const dataDir = await net.folder()
      await cp(new URL('fixtures/format-1', import.meta.url), dataDir, { recursive: true })
      const [folder] = await readdir(join(dataDir, 'durable'))
      expect((await durable(dataDir, 'list')).stdout).to.match(new RegExp(`^\\? +\\? .*${folder}$`, 'm'))

      await durable(dataDir, 'reset', 'tanks', 'audit', '--since', 'all')
      expect(namesIn(await durable(dataDir, 'list'))).to.eql([['tanks', 'audit']])
      const audit = collect(
        await (await (await net.full({ dataDir })).domain('tanks')).subscribe('', { durable: 'audit' }),
      )
      expect(ascending(await audit.numbers(4))).to.eql(range(4))
      await audit.subscription.close()

      await writeFile(join(dataDir, 'durable', folder, 'CURRENT'), 'nonsense')
      expect((await durable(dataDir, 'remove', 'tanks', 'audit')).code).to.equal(0)
      expect(await readdir(join(dataDir, 'durable'))).to.eql([])
    })

    it('is no cause of a gap for events that had left before the reset', () => {
      const archive = new Archive({ age: '3m' }, { peers: 2 })
      archive.publish()
      archive.run(6 * MINUTE_MS)
      archive.publish()
      const client = archive.client()
      const position = positionSince(0, client.process.wallMs)
      const after = archive.wait(client.subscribe(DOMAIN, '', { durable: { position } }))
      archive.run(5000)
      expect([after.ids, after.gaps]).to.eql([[1], []])
    })
  })

  describe('away for long', () => {
    function resume(archive, position, options) {
      const subscription = archive.wait(archive.client().subscribe(DOMAIN, '', { durable: { position }, ...options }))
      archive.run(5000)
      return subscription
    }

    /** Ends its process, and gives the position that it had. */
    function leave(subscription) {
      const position = subscription.position()
      subscription.process.peer.crash()
      return position
    }

    it('skips and repeats nothing after many recovery windows, in which every holder changed', () => {
      const archive = new Archive({ age: '24h' })
      archive.publish()
      const before = resume(archive)
      archive.publish([{}, {}])
      archive.until(() => before.ids.length === 2)
      before.stall()
      archive.publish()
      archive.run(1000)
      const position = leave(before)

      for (const holder of archive.holdersOf()) {
        holder.crash()
        archive.join({ disk: true })
        archive.publish()
        archive.run(3 * MINUTE_MS)
      }
      const after = resume(archive, position)
      archive.publish()
      archive.run(2 * MINUTE_MS)

      expect([before.ids, after.ids, after.gaps]).to.eql([[1, 2], [3, 4, 5, 6], []])
    })

    it('gets a gap, once, after longer than the history, and then what is left', () => {
      const archive = new Archive({ age: '3m' }, { peers: 3 })
      const position = leave(resume(archive))
      archive.publish()
      archive.run(MINUTE_MS)
      archive.holdersOf()[0].crash()
      archive.run(3 * MINUTE_MS)
      archive.publish()

      const after = resume(archive, position)
      expect([after.ids, after.gaps.length]).to.eql([[1], 1])
      const again = resume(archive, leave(after))
      expect([again.ids, again.gaps]).to.eql([[], []])
    })

    it('gets a gap when the byte bound overtook it', () => {
      const archive = new Archive({ bytes: '16KiB' }, { peers: 2 })
      const position = leave(resume(archive))
      for (let count = 0; count < 50; count++) archive.publish()

      const after = resume(archive, position)
      expect(after.gaps).to.have.length(1)
      expect(after.ids).to.eql(range(50 - after.ids[0], after.ids[0]))
    })

    it('gets no gap after longer than the history if it missed nothing', () => {
      const archive = new Archive({ age: '3m' }, { peers: 2 })
      const before = resume(archive)
      archive.publish()
      archive.run(1000)
      const position = leave(before)
      archive.run(4 * MINUTE_MS)
      archive.publish()

      const after = resume(archive, position)
      expect([after.ids, after.gaps]).to.eql([[1], []])
    })

    it('gets no gap for events that newer values replaced', () => {
      const archive = new Archive({ age: '3m', latestBy: 'sensor' }, { peers: 2 })
      const position = leave(resume(archive))
      archive.publish([{ sensor: 'a' }, { sensor: 'b' }])
      archive.publish([{ sensor: 'a' }])
      archive.run(4 * MINUTE_MS)

      const after = resume(archive, position)
      expect([after.ids, after.gaps]).to.eql([[1, 2], []])
    })

    for (const replay of [ALL, LATEST]) {
      it(`goes on from the middle of a "${replay.type}" replay`, () => {
        const archive = new Archive({ age: '24h', latestBy: 'id' }, { peers: 2 })
        for (const cell of range(3)) archive.publish([{}, {}], archive.publisherIn(cell))
        const before = archive.client().subscribe(DOMAIN, '', { durable: {}, replay })
        before.stall()
        archive.run(5000)
        before.process.input({ type: 'consumed', subscription: before.number, items: 3 })
        const position = before.position()
        before.resume()
        archive.run(3 * MINUTE_MS)

        const after = resume(archive, position)
        expect(ascending([...before.ids.slice(0, 3), ...after.ids])).to.eql(range(6))
      })
    }
  })
})
