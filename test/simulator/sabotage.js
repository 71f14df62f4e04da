import { Reader } from '../../packages/multicast/dist/delivery/reader.js'
import { Root } from '../../packages/multicast/dist/log/root.js'
import { Tree } from '../../packages/multicast/dist/tree/tree.js'

/** A reader that is behind skips ahead, and never pulls what it missed. */
const skipAhead = () =>
  function (mark, _from, until) {
    mark.position = Math.min(mark.supplied, until)
    this.catchUp()
  }

/** A join that sent no step up, because an earlier filter covers it, does not wait for that filter to be in force. */
function answerCoveredJoinsAtOnce(acknowledge) {
  const lastStepOf = new WeakMap()
  const judged = new WeakSet()
  return function () {
    const lastStep = this.uplink?.lastStep
    for (const waiting of this.waiting) {
      if (waiting.coveredBy === undefined || judged.has(waiting)) continue
      judged.add(waiting)
      const isNext = this.waiting.find(({ member }) => member === waiting.member) === waiting
      if (isNext && lastStep === lastStepOf.get(this)) waiting.coveredBy = 0
    }
    lastStepOf.set(this, lastStep)
    acknowledge.call(this)
  }
}

const PATCHES = {
  'catch-up': [Reader, 'pull', skipAhead],
  covering: [Tree, 'acknowledge', answerCoveredJoinsAtOnce],
  predecessor: [Root, 'hasPredecessor', () => () => true],
}

export const SABOTAGES = Object.keys(PATCHES)

/** Takes one mechanism out of the product, from the outside. Returns a function that puts it back. */
export function sabotage(mechanism) {
  const [{ prototype }, method, replace] = PATCHES[mechanism]
  const original = prototype[method]
  if (original === undefined) throw new Error(`The product no longer has a method "${method}" to replace.`)
  prototype[method] = replace(original)
  return () => (prototype[method] = original)
}
