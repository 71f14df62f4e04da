import { expect } from 'chai'
import { restart } from './stage.js'
import { holdersIn, withAndWithout, workStage } from './work-stage.js'

const MINUTE = 60_000
const piecesOf = (count, bytes = 64) =>
  Array.from({ length: count }, (_, at) => new TextEncoder().encode(`piece ${at} `.padEnd(bytes, '.')))

function outcomeOf({ trial, shop, light }, stored) {
  const call = shop.read(light[1], stored)
  trial.until(() => call.done, { withinMs: 100_000 })
  return call.failure?.kind ?? 'whole'
}

describe('simulated: attachments', () => {
  it('has every peer upload a share to the readers, and sends a subscriber none unasked', () => {
    const shares = withAndWithout('striping', () => {
      const { trial, shop, full } = workStage({ peers: 20, users: 0, wire: 'encoded' })
      const sent = new Map()
      shop.open(full)
      trial.wait(shop.subscribe(full[1]))
      trial.intercept = (message, { process }) => {
        const entries =
          message.answer?.entries ?? message.span?.entries ?? (message.question?.batch ? [message.question] : [])
        const count = entries.filter(({ batch }) => batch.purpose === 'piece').length
        expect(message.type === 'span' && count).to.not.be.ok
        sent.set(process, (sent.get(process) ?? 0) + count)
        return message
      }
      const stored = trial.wait(shop.attach(full[0], piecesOf(40)))
      const reads = full.slice(4).map((peer) => shop.read(peer, stored))
      trial.until(() => reads.every(({ done }) => done))
      expect([trial.record.breaches, shop.attachments.reads]).to.eql([[], 16])
      return Math.max(...sent.values()) / 40
    })

    expect(shares.whole).to.be.at.most(4)
    expect(shares.broken).to.be.above(12)
  })

  it('is read from another holder when a root dies', () => {
    const staged = workStage()
    const stored = staged.trial.wait(staged.shop.attach(staged.light[0], piecesOf(10)))
    holdersIn(staged.trial, 'pieces')[0].crash()

    expect(outcomeOf(staged, stored)).to.equal('whole')
    expect(staged.shop.check(staged.light[0])).to.eql([])
  })

  it('fetches a corrupt piece from another holder', () => {
    const breaches = withAndWithout('mending', () => {
      const { trial, shop, light } = workStage({ disk: true })
      trial.wait(shop.attach(light[0], piecesOf(1, 4096)))
      trial.run(3 * MINUTE)
      holdersIn(trial, 'pieces')[0].disk.damage('zeroTail', 'piece 0')
      return shop.check(light[1])
    })

    expect(breaches).to.eql({ whole: [], broken: ['failed'] })
  })

  it('says that it is gone once all holders of a piece are', () => {
    const staged = workStage({ peers: 6 })
    const stored = staged.trial.wait(staged.shop.attach(staged.light[0], piecesOf(10)))
    for (const holder of holdersIn(staged.trial, 'pieces')) holder.crash()

    expect(outcomeOf(staged, stored)).to.equal('gone')
  })

  it("is there after a restart for all its event's age, and leaves the disks after that", () => {
    const outcomes = withAndWithout('sweeping', () => {
      const staged = workStage({ peers: 2, users: 2, disk: true, schema: { history: { age: '5m' } } })
      const { trial, shop, light, full } = staged
      const stored = trial.wait(shop.attach(light[0], piecesOf(4)))
      for (const peer of full) restart(trial, peer)
      trial.run(5 * MINUTE)
      const atItsAge = outcomeOf(staged, stored)
      trial.run(3 * MINUTE)
      return [atItsAge, outcomeOf(staged, stored), full.some(({ disk }) => disk.files.size > 0)]
    })

    expect(outcomes).to.eql({ whole: ['whole', 'gone', false], broken: ['whole', 'whole', true] })
  })

  it('stays with a latest value, and leaves once another has taken its place', () => {
    const staged = workStage({
      peers: 2,
      users: 2,
      settings: { recoveryWindowMs: 10_000 },
      schema: { history: { latestBy: ['kind'] } },
    })
    const { trial, shop, light } = staged
    const all = ['heat', 'wind', 'heat'].map((kind) => trial.wait(shop.attach(light[0], piecesOf(4), { kind })))
    trial.run(5 * MINUTE)

    expect(all.map((stored) => outcomeOf(staged, stored))).to.eql(['gone', 'whole', 'whole'])
  })

  it('counts toward the bytes of the history, and one that cannot fit costs it nothing', () => {
    const staged = workStage({ peers: 2, users: 2, schema: { history: { bytes: '256KiB' } } })
    const { trial, shop, light } = staged
    const attach = (count) => trial.wait(shop.attach(light[0], piecesOf(count, 16_384), undefined, count * 16_384))
    const all = [6, 6, 6].map(attach)

    expect(() => attach(17)).to.throw('that fit in the history of work')
    expect(all.map((stored) => outcomeOf(staged, stored))).to.eql(['gone', 'whole', 'whole'])
  })
})
