// A real peer in a process of its own, which withholds events once it is told to.
import { Core } from '@siftcast/multicast'
import { withhold } from '../support/withholding.js'

export { start, status } from './peer.js'

const cores = new Set()
const { handle } = Core.prototype
Core.prototype.handle = function (...given) {
  cores.add(this)
  return handle.apply(this, given)
}

export const turnHostile = (manner) => cores.forEach((core) => withhold(core, manner))
