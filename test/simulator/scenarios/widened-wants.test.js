import { parseFilter } from '@siftcast/schema'
import { expect } from 'chai'
import { cellAt } from '../../../packages/multicast/dist/model/cell.js'
import { WidenedWants } from '../../../packages/multicast/dist/tree/widened-wants.js'
import { LoneCore } from '../../guards/mocks/lone-core.js'
import { range } from '../../support/testnet.js'

const CELL = cellAt('readings', 'home', 0)

describe('simulated: a peer between a child and a parent of the first release', () => {
  let lone, parent, child, step

  beforeEach(() => {
    lone = new LoneCore()
    parent = lone.link(lone.peerNear(CELL, true), { full: true })
    child = lone.link('child', { revision: 1 })
    step = 0
  })

  /** What the parent is told of one step of the child's. */
  function join(adding, removing) {
    const [added, removed] = [adding, removing].map((texts) => texts.map((text) => parseFilter(text)))
    const before = parent.all('join').length
    child.send({ type: 'join', cell: CELL, step: ++step, fresh: step === 1, added, removed })
    lone.run(100)
    const joins = parent.all('join').slice(before)
    return ['added', 'removed'].map((list) => joins.flatMap((each) => each[list].map(({ text }) => text)))
  }

  it('keeps a wider filter there until the last that it stands for has gone', () => {
    expect(join(["'a' IN tags", "'b' IN tags"], [])).to.eql([['tags IS NOT NULL'], []])
    expect(join([], ["'a' IN tags"])).to.eql([[], []])
    expect(join(['tags IS NOT NULL'], ["'b' IN tags"])).to.eql([[], []])
    expect(join([], ['tags IS NOT NULL'])).to.eql([[], ['tags IS NOT NULL']])
  })

  it('widens a pull that it passes on', () => {
    const filter = parseFilter("level > 5 AND kind CONTAINS 'a' OR level % 2 = 0")
    child.ask(CELL, { type: 'pull', filter, epoch: '0'.repeat(24), from: 0, to: 1, maxAgeMs: 1, latestOnly: true })

    const { question } = parent.all('request').find((request) => request.question.type === 'pull')
    expect(question.filter.text).to.match(/^level > 5 AND kind (>= ''|IS NOT NULL) OR level /)
    expect(question.latestOnly).to.equal(true)
  })

  it('asks for everything, rather than send a join that is too long', () => {
    const filters = range(10).map((n) => parseFilter(`'a' IN ${'x'.repeat(60_000)}${n}`))
    const wants = new WidenedWants()
    const textsOf = (list) => list.map(({ text }) => text.slice(-13))

    const { added } = wants.translate({ added: filters, removed: [] })

    expect(textsOf(added)).to.eql([...range(8).map((n) => `${n} IS NOT NULL`), ''])
    expect(textsOf(wants.translate({ added: [], removed: filters }).removed)).to.eql(textsOf(added))
  })
})
