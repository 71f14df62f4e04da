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

  it('tells a durable subscriber when its events left with the oldest of 512 segments', () => {
    const archive = new Archive({ age: '7d' }, { peers: 1 })
    const [root] = archive.full
    archive.publisher.crash()
    archive.wait(root.open(DOMAIN))
    const resume = (position) => {
      const subscription = archive.wait(root.subscribe(DOMAIN, '', { durable: { position } }))
      archive.run(5000)
      return subscription
    }
    const atStart = resume(undefined).position()
    for (let restart = 0; restart < 513; restart++) {
      archive.publish([{}], root)
      root.crash().start()
      archive.wait(root.open(DOMAIN))
    }
    archive.run(5000)

    const late = resume(atStart)
    expect([late.ids.length, late.gaps.length]).to.eql([512, 1])
    const again = resume(late.position())
    expect([again.ids, again.gaps]).to.eql([[], []])
  })
})
