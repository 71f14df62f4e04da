import { expect } from 'chai'
import { range } from '../support/testnet.js'
import { Archive, ascending, DOMAIN, LATEST, MINUTE_MS } from './archive.js'

const LEASES = 160

/** A sole holder with values that expire in an hour, which outstay all others. */
function withLeases(schema) {
  const archive = new Archive({ bytes: '256KiB', latestBy: 'key' }, { peers: 1, ...schema })
  const [holder] = archive.full
  const leases = range(LEASES).map((key) => ({ id: archive.published++, key }))
  archive.wait(archive.publisher.publish(DOMAIN, leases, undefined, undefined, { ttlMs: 60 * MINUTE_MS }))
  const flood = () => {
    for (let round = 0; round < 12; round++)
      archive.publish(range(20).map((at) => ({ key: archive.published + at, text: 'x'.repeat(2000) })))
  }
  const restart = () => {
    holder.crash().start([])
    archive.until(() => holder.process.ready)
  }
  const leased = () => ascending(archive.fetch(`key < ${LEASES}`, LATEST).ids)
  return { archive, holder, flood, restart, leased }
}

describe('history: markers at the bound', () => {
  it('do not come back once the value that replaced them has left', () => {
    const { archive, flood, restart, leased } = withLeases()
    flood()
    archive.publish([{ key: 0 }])
    flood()
    expect(leased()).to.eql(range(LEASES - 1, 1))

    restart()

    expect(leased()).to.eql(range(LEASES - 1, 1))
  })

  it('reach a new holder, though values have left a later segment', () => {
    const { archive, holder, flood, restart, leased } = withLeases()
    restart()
    flood()
    archive.run(5000)
    expect(leased()).to.eql(range(LEASES))

    // The old holder may be gone before any hole is filled.
    archive.intercept = (message) => (message.type === 'mend' ? undefined : message)
    archive.join({ disk: true })
    archive.wait(holder.stop())

    expect(leased()).to.eql(range(LEASES))
  })

  it('stay with a holder that was away while younger values left, all but those that were replaced', () => {
    const { archive, holder, flood } = withLeases()
    const away = archive.join({ disk: true })
    archive.run(5000)
    away.crash()
    archive.publish([{ key: 0 }])
    flood()

    away.start([holder.address])
    archive.run(15_000)
    holder.crash()
    archive.run(5000)

    const { ids, gaps } = archive.fetch(`key < ${LEASES}`, LATEST)
    expect([ascending(ids), gaps]).to.eql([range(LEASES - 1, 1), []])
  })

  it('are not taken back from a holder that was away too', () => {
    const { archive, holder, flood } = withLeases({ replicas: 3 })
    const away = range(2).map(() => archive.join({ disk: true }))
    archive.run(5000)
    for (const peer of away) peer.crash()
    archive.publish([{ key: 0 }])
    flood()
    const [prompt, slow] = away
    const mendsAsked = []
    archive.intercept = (message, end) => {
      if (end.other.process.peer !== slow) return message
      if (message.type === 'mend') mendsAsked.push(message)
      return message.type === 'copy' ? undefined : message
    }
    for (const peer of away) peer.start([holder.address])

    archive.run(10_000)

    expect(prompt.status().logs.some(({ root, index }) => root && index !== 'home')).to.equal(true)
    expect(mendsAsked).to.eql([])
  })
})
