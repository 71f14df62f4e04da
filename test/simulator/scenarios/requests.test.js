import { expect } from 'chai'
import { where } from '../domain.js'
import { withAndWithout, workStage } from './work-stage.js'

const NO_HISTORY = { history: false }

function answered(trial, calls) {
  trial.until(() => calls.every(({ done }) => done))
  return calls.map(({ failure }) => failure?.kind ?? 'replied')
}

describe('simulated: requests', () => {
  it('spreads requests over the servers that match, and gives none to another', () => {
    const { trial, shop, light } = workStage({
      peers: 12,
      users: 5,
      schema: NO_HISTORY,
      wire: 'encoded',
      settings: { bucketSize: 2 },
    })
    const kinds = ['heat', 'heat', 'heat', 'wind']
    const servers = kinds.map((kind, at) => trial.wait(shop.serve(light[at + 1], where.kindIs(kind), { afterMs: 100 })))
    const calls = Array.from({ length: 120 }, () => shop.request(light[0]))

    expect(new Set(answered(trial, calls))).to.eql(new Set(['replied']))
    expect(servers.map(({ requests }) => requests.length >= 20)).to.eql([true, true, true, false])
    expect(shop.check(light[0])).to.eql([])
  })

  it('says at once that there is no responder', () => {
    const { trial, shop, light } = workStage({ schema: NO_HISTORY })
    trial.wait(shop.serve(light[1], where.kindIs('wind')))
    trial.run(3000)
    const call = shop.request(light[0])
    trial.run(300)

    expect(call.failure?.kind).to.equal('noResponder')
  })

  it('turns back from a server that is busy, to one that is free', () => {
    const outcome = withAndWithout('turning-back', () => {
      const { trial, shop, light } = workStage({ schema: NO_HISTORY })
      trial.wait(shop.serve(light[1], where.anything, { maxPending: 1, afterMs: 1000 }))
      trial.wait(shop.serve(light[2], where.anything, { afterMs: 1000 }))
      answered(
        trial,
        Array.from({ length: 8 }, () => shop.request(light[0], undefined, 1400)),
      )
      return shop.check(light[0])
    })

    expect(outcome).to.eql({ whole: [], broken: ['failed'] })
  })

  it('gives no second server a request whose first has died with it', () => {
    const outcome = withAndWithout('at-most-once', () => {
      const { trial, shop, light } = workStage({ schema: NO_HISTORY })
      const servers = [1, 2].map((at) => trial.wait(shop.serve(light[at], where.anything, { afterMs: 1000 })))
      const call = shop.request(light[0])
      shop.isCalm = false
      trial.until(() => servers.some(({ requests }) => requests.length > 0))
      servers.find(({ requests }) => requests.length > 0).process.peer.crash()
      return [...answered(trial, [call]), ...shop.check(light[0])]
    })

    expect(outcome).to.eql({ whole: ['timeout'], broken: ['replied', 'repeated'] })
  })

  it("finds its server again when the tree's root has died", () => {
    const { trial, shop, light, full } = workStage({ schema: NO_HISTORY })
    trial.wait(shop.serve(light[1]))
    full.find((peer) => peer.status().trees.some(({ index, root }) => root && index === 'servers')).crash()
    trial.run(100)

    expect(answered(trial, [shop.request(light[0])])).to.eql(['replied'])
  })
})
