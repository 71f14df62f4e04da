import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'chai'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { collect, failureOf, range, until, useTestnet } from '../support/testnet.js'
import { ALL, Archive, ascending, DOMAIN, LATEST, MINUTE_MS } from './archive.js'
import { numbersIn } from './commands.js'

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
