import { expect } from 'chai'
import { Frame } from '../../../packages/multicast/dist/format/generated/siftcast.js'
import { cellAt } from '../../../packages/multicast/dist/model/cell.js'
import { LoneCore } from '../../guards/mocks/lone-core.js'
import { range } from '../../support/testnet.js'

const CELL = cellAt('readings', 'home', 0)
const INDICES = range(40).map((number) => number.toString(16).padStart(16, '0'))

describe('simulated: a first-release child that wants one filter for many indices', () => {
  for (const filter of ['level > 5', '']) {
    it(`has "${filter}" asked of the parent until the last of them goes`, () => {
      const lone = new LoneCore()
      const parent = lone.link(lone.peerNear(CELL, true), { full: true })
      const child = lone.link('child')
      let step = 0
      const join = (added, removed) => {
        const wantsOf = (list) => list.map((lacking) => ({ filter, lacking }))
        const change = { step: ++step, fresh: step === 1, added: wantsOf(added), removed: wantsOf(removed) }
        const messages = lone.codec.decode(Frame.encode({ messages: [{ cell: CELL, join: change }] }))
        lone.input({ type: 'received', link: child.id, messages })
        lone.run(100)
      }
      const asked = () =>
        parent
          .all('join')
          .flatMap(({ added, removed }) => [...removed.map(() => 'removed'), ...added.map(({ text }) => text)])

      join(['', ...INDICES], [])
      for (const index of INDICES.toReversed()) join([], [index])
      expect(asked()).to.eql([filter])

      join([], [''])
      expect(asked()).to.eql([filter, 'removed'])
    })
  }
})
