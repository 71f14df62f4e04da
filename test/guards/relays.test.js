import { expect } from 'chai'
import { LoneCore } from './mocks/lone-core.js'

const contactOf = (peer) => ({ peer, addresses: [peer] })
const dialledBy = (lone) => lone.effects.filter(({ type }) => type === 'dial').map(({ peer }) => peer)

describe('guards: what others can ask of a relay', () => {
  const seek = { type: 'seek', peers: ['sought', 'sought', 'unknown'], stuck: true }

  it('passes on one call a second from a full peer, and none from a light one', () => {
    const lone = new LoneCore()
    const [sought, full] = ['sought', 'full'].map((peer) => lone.link(peer, { full: true, revision: 1 }))
    const light = lone.link('light')

    light.send(seek)
    full.send(seek, seek, seek)
    lone.run(1000)
    full.send(seek)

    expect(light.all('vouch').map(({ contact }) => contact.peer)).to.eql(['sought'])
    expect(sought.all('call').map(({ caller }) => caller.peer)).to.eql(['full', 'full'])
  })

  it('dials for one call a second from a full peer, and for none from a light one', () => {
    const lone = new LoneCore()
    const call = (caller) => ({ type: 'call', caller: contactOf(caller) })

    lone.link('light').send(call('a'))
    lone.link('full', { full: true }).send(call('b'), call('c'))

    expect(dialledBy(lone)).to.eql(['b'])
  })

  it('dials the relays that a neighbour names once a second at most', () => {
    const lone = new LoneCore()
    const link = lone.link('full', { full: true })
    lone.link('lost', { full: true }).close()
    const hello = { type: 'hello', incarnation: 'mock', addresses: ['full'], full: true, leaving: false }

    for (const relay of ['a', 'b', 'c']) link.send({ ...hello, relays: [contactOf(relay)] })

    expect(dialledBy(lone)).to.eql(['lost', 'a'])
  })

  it('ignores a vouch for a peer that it does not seek', () => {
    const lone = new LoneCore()

    lone.link('full', { full: true }).send({ type: 'vouch', contact: contactOf('unasked'), relays: true })

    expect(dialledBy(lone)).to.be.empty
  })

  it('takes the news of a split only from a full peer, and once in 10 s', () => {
    const lone = new LoneCore()
    const split = { type: 'split', one: 'a', other: 'b' }
    const [full, light] = [lone.link('full', { full: true, revision: 1 }), lone.link('light', { revision: 1 })]

    light.send(split)
    expect(full.all('split')).to.be.empty
    full.send(split, split)
    lone.run(9000)
    full.send(split)

    expect(light.all('split')).to.eql([split])
  })
})
