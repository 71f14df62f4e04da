import { WIRE_LIMITS } from '@siftcast/multicast'
import { homeCellOf } from '@siftcast/schema'
import { expect } from 'chai'
import { Position } from '../../../packages/multicast/dist/format/generated/siftcast.js'
import { ALL, Archive, DOMAIN } from '../../history/archive.js'

const range = (length, from = 0) => Array.from({ length }, (_, at) => from + at)

/** A sole peer, which publishes by itself. */
function stageSolePeer() {
  const archive = new Archive({ age: '7d' }, { peers: 1 })
  const [root] = archive.full
  archive.publisher.crash()
  archive.wait(root.open(DOMAIN))
  const publishAndRestart = (count) => {
    for (let restart = 0; restart < count; restart++) {
      archive.publish([{}], root)
      root.crash().start()
      archive.wait(root.open(DOMAIN))
    }
  }
  /** Runs a durable subscription until it has had all, or stalls it after `count` events. */
  const resume = (position, { replay, count } = {}) => {
    const subscription = root.subscribe(DOMAIN, '', { replay, durable: { position } })
    if (count === undefined) archive.run(20_000)
    else archive.until(() => subscription.ids.length >= count)
    const { ids, gaps } = subscription
    const next = subscription.position()
    subscription.close()
    return { ids, gaps, position: next }
  }
  return { archive, root, publishAndRestart, resume }
}

describe('simulated: a log that has had many roots', () => {
  const limits = { ...WIRE_LIMITS }
  afterEach(() => Object.assign(WIRE_LIMITS, limits))

  it('keeps the events of more roots than a message can name', () => {
    const { archive, publishAndRestart, resume } = stageSolePeer()
    const { position } = resume(undefined)

    publishAndRestart(520)

    const late = resume(position)
    expect([late.ids, late.gaps]).to.eql([range(520), []])
    expect(resume(late.position)).to.deep.include({ ids: [], gaps: [] })
    expect(archive.fetch().ids).to.eql(range(520))
  })

  describe('with room for 8 heads in a message', () => {
    beforeEach(() => Object.assign(WIRE_LIMITS, { headsPerMessage: 8 }))

    it('replays them in order over several runs, with a position that does not grow', () => {
      const { publishAndRestart, resume } = stageSolePeer()
      publishAndRestart(100)

      const runs = [resume(undefined, { replay: ALL, count: 15 })]
      for (const count of [1, 30, undefined, undefined]) {
        publishAndRestart(10)
        runs.push(resume(runs.at(-1).position, { count }))
      }

      expect([runs.flatMap(({ ids }) => ids), runs.flatMap(({ gaps }) => gaps)]).to.eql([range(140), []])
      for (const { position } of runs)
        expect(Position.decode(position).cells.flatMap(({ cursors }) => cursors).length).to.be.at.most(16)
    })

    it('moves them all to new peers, and repeats none to a subscriber meanwhile', () => {
      const { archive, root, publishAndRestart } = stageSolePeer()
      publishAndRestart(100)
      const subscription = archive.wait(archive.client().subscribe(DOMAIN, '', { replay: ALL }))

      archive.grow(6, { disk: true })
      archive.run(10_000)
      archive.wait(root.stop())
      archive.run(100_000)

      expect([subscription.ids, subscription.gaps]).to.eql([range(100), []])
      const late = archive.wait(archive.client().subscribe(DOMAIN, '', { replay: ALL }))
      archive.run(20_000)
      expect([late.ids, late.gaps]).to.eql([range(100), []])
    })

    it('delivers what a root appends that knows nothing of the log', () => {
      const { archive, root, publishAndRestart } = stageSolePeer()
      publishAndRestart(20)
      archive.grow(5, { disk: true })
      archive.run(10_000)
      const holders = archive.holdersOf(root)
      const publisher = archive.publisherIn(homeCellOf(root.name))
      const subscriber = archive.client()
      const subscription = archive.wait(subscriber.subscribe(DOMAIN, ''))

      archive.network.partition([...holders, subscriber])
      archive.wait(archive.send([{}], publisher), { withinMs: 60_000 })
      archive.network.heal()
      archive.run(20_000)

      expect([subscription.ids, subscription.gaps]).to.eql([[20], []])
    })

    it('gives a replay the newest events and a gap, if a peer on the way knows only those', () => {
      const { archive, publishAndRestart } = stageSolePeer()
      publishAndRestart(20)
      archive.intercept = (message) => {
        const { type } = message.question ?? {}
        return type === 'survey' ? { ...message, question: { type } } : message
      }

      const replay = archive.wait(archive.client().subscribe(DOMAIN, '', { replay: ALL }))
      archive.run(5000)

      expect([replay.ids, replay.gaps.length]).to.eql([range(8, 12), 1])
    })

    it('tells a durable subscriber once if its events left at the bound on segments', () => {
      WIRE_LIMITS.segmentsPerHistory = 30
      const { publishAndRestart, resume } = stageSolePeer()
      const { position } = resume(undefined)

      publishAndRestart(32)

      const late = resume(position)
      expect([late.ids, late.gaps.length]).to.eql([range(30, 2), 1])
      expect(resume(late.position)).to.deep.include({ ids: [], gaps: [] })
    })
  })
})
