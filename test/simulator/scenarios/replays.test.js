import { expect } from 'chai'
import { Archive, DOMAIN, LATEST } from '../../history/archive.js'

describe('simulated: replays', () => {
  it('delivers every event that is published once a subscription to the latest values is answered', () => {
    const archive = new Archive({ latestBy: 'sensor' }, { peers: 2 })
    const publisher = archive.client({ latencyMs: 1 })
    archive.publish([{ sensor: 'a' }], publisher)

    const subscription = archive.wait(archive.client({ latencyMs: 100 }).subscribe(DOMAIN, '', { replay: LATEST }))
    archive.publish([{ sensor: 'b' }, { sensor: 'b' }, {}], publisher)
    archive.run(5000)

    expect(subscription.ids).to.eql([0, 1, 2, 3])
  })
})
