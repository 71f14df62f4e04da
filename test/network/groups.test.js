import { expect } from 'chai'
import { defineSchema, NoHistoryError, RefusedError, UsageError } from 'siftcast'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

const images = defineSchema({ name: 'images', history: { age: '1h' } })
const nextOf = async (consumer) => (await consumer[Symbol.asyncIterator]().next()).value

describe('groups on real peers', () => {
  const net = useTestnet()

  async function start(count, options) {
    await net.grow(2)
    const peers = await Promise.all(range(count).map(() => net.light()))
    return [peers, ...(await Promise.all(peers.map((peer) => peer.domain(images, options))))]
  }

  it('gives each matching event to one member, and goes on where the last one left', async () => {
    const [, out, ...others] = await start(3)
    const members = await Promise.all(others.map((domain) => domain.consume('n < 500', { group: 'resize' })))
    const taken = members.map(() => [])
    const loops = members.map(async (member, at) => {
      for await (const job of member) {
        taken[at].push(job.data.n)
        await job.ack()
      }
    })
    await Promise.all(range(600).map((n) => out.publish({ n })))
    await until(() => taken.flat().length >= 500)
    await Promise.all([...members.map((member) => member.close()), ...loops])
    await out.publish({ n: -1 })

    expect(taken.flat().sort((a, b) => a - b)).to.eql(range(500))
    expect(taken.map(({ length }) => length > 0)).to.eql([true, true])
    expect(await out.groups()).to.eql([
      { name: 'resize', filter: 'n < 500', members: 0, backlog: 1, inHand: 0, retries: 0, isCounting: false },
    ])
    expect(await nextOf(await out.consume('n<500', { group: 'resize' }))).to.deep.include({
      data: { n: -1 },
      attempt: 1,
    })
  })

  it('keeps to maxPending, and gives back what is not acknowledged when it closes', async () => {
    const [, out, other] = await start(2)
    await Promise.all(range(5).map((n) => out.publish({ n })))
    const hoarder = await out.consume('', { group: 'g', since: 'all', maxPending: 2 })
    const hoard = collect(hoarder)
    await hoard.numbers(2)
    const rest = collect(await other.consume('', { group: 'g' }))
    expect(await rest.numbers(3)).to.eql([2, 3, 4])
    await hoarder.close()

    expect(await rest.numbers(5)).to.eql([2, 3, 4, 0, 1])
    expect(rest.events.map(({ attempt }) => attempt)).to.eql([1, 1, 1, 2, 2])
  })

  it('passes a job that always fails to the dead letters, with its numbers and its encrypted payload', async () => {
    const payloadKey = (await net.key('payload')).path
    const [[peer], out] = await start(1, { payloadKey })
    const letters = collect(await (await peer.domain('failed', { payloadKey })).subscribe())
    const member = await out.consume('', { group: 'g', maxAttempts: 2, ackTimeoutMs: 50, deadLetter: 'failed' })
    await out.publish('{"n":12345678901234567890}', { payload: Uint8Array.of(1, 2) })
    const first = await nextOf(member)
    await first.retry({ delayMs: 1 })
    expect((await nextOf(member)).attempt).to.equal(2)
    await letters.numbers(1)

    expect(letters.events[0].json).to.equal(
      `{"domain":"images","group":"g","id":"${first.id}","attempts":2,"data":{"n":12345678901234567890}}`,
    )
    expect([first.payload, letters.events[0].payload]).to.eql([Uint8Array.of(1, 2), Uint8Array.of(1, 2)])
  })

  it('sends a letter without the job if that would be too large or too deep', async () => {
    const [[peer], out] = await start(1)
    const { warnings } = watch(peer)
    const letters = collect(await (await peer.domain('failed')).subscribe())
    const member = await out.consume('', { group: 'g', maxAttempts: 1, deadLetter: 'failed' })
    await out.publish({}, { payload: new Uint8Array(1024 * 1024 - 2) })
    await out.publish(`${'{"a":'.repeat(64)}1${'}'.repeat(64)}`)
    const jobs = [await nextOf(member), await nextOf(member)]
    for (const job of jobs) await job.retry()
    await letters.numbers(2)

    expect(letters.events.map(({ data, payload }) => [data, payload])).to.have.deep.members(
      jobs.map(({ id }) => [{ domain: 'images', group: 'g', id, attempts: 1 }, undefined]),
    )
    await until(() => warnings.filter(({ message }) => message.includes('without its data')).length === 2)
  })

  it('reports a job that is given up with no dead letters', async () => {
    const [[peer], out] = await start(1)
    const { warnings } = watch(peer)
    const member = await out.consume('', { group: 'g', maxAttempts: 1 })
    await out.publish({ n: 1 })
    const job = await nextOf(member)
    await job.retry()

    expect((await until(() => warnings[0])).message).to.include(`${job.id} of the group "g" of images failed 1 time`)
  })

  it('leaves a job that its key does not open to a member with the right one', async () => {
    const [[peer], out] = await start(1, { payloadKey: (await net.key('payload')).path })
    const { warnings } = watch(peer)
    const wrong = await peer.domain(images, { payloadKey: (await net.key('payload')).path })
    const lost = collect(await wrong.consume('', { group: 'g' }))
    await out.publish({ n: 1 }, { payload: Uint8Array.of(7) })
    await until(() => warnings.some(({ kind }) => kind === 'payloadKey'))
    await lost.subscription.close()

    expect((await nextOf(await out.consume('', { group: 'g' }))).payload).to.eql(Uint8Array.of(7))
    expect(lost.events).to.eql([])
  })

  it("saves a member's acknowledgements when its peer stops", async () => {
    const [[peer], worker, out] = await start(2)
    const member = await worker.consume('', { group: 'g' })
    await out.publish({ n: 1 })
    await (await nextOf(member)).ack()
    await peer.stop()

    expect((await out.groups())[0]).to.include({ backlog: 0, inHand: 0, retries: 0 })
  })

  it('is reset and removed', async () => {
    const [, out] = await start(1)
    await out.publish({ n: 1 })
    const jobs = collect(await out.consume('', { group: 'a "b"/ç' }))
    await out.resetGroup('a "b"/ç', { since: '1h' })
    expect(await jobs.numbers(1)).to.eql([1])
    await out.removeGroup('a "b"/ç')

    expect((await jobs.ended).message).to.include('was removed')
    expect(await out.groups()).to.eql([])
    expect(await failureOf(out.removeGroup('a "b"/ç'))).to.be.instanceOf(UsageError)
  })

  it('says what is wrong with a call', async () => {
    const [[peer], out] = await start(1)
    await out.consume('', { group: 'g', ackTimeoutMs: 5000 })
    const mistakes = [
      [(await peer.domain('plain')).consume('', { group: 'g' }), NoHistoryError, 'plain keeps no history'],
      [out.consume('', { group: 'g', ackTimeoutMs: 6000 }), RefusedError, 'its ackTimeoutMs is 5000, not 6000'],
      [out.consume(''), UsageError, "a group's name must be text"],
      [out.consume('', { group: 'h', maxPending: 0 }), UsageError, 'maxPending must be a whole number from 1 to 8192'],
      [out.consume('', { group: 'h', deadLetter: 'images' }), UsageError, 'would be jobs again'],
      [out.resetGroup('g'), UsageError, 'needs a time'],
    ]
    const errors = await Promise.all(mistakes.map(([call]) => failureOf(call)))

    mistakes.forEach(([, kind, text], at) =>
      expect(errors[at]).to.be.instanceOf(kind).with.property('message').that.includes(text),
    )
  })
})
