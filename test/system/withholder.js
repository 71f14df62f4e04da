// A real peer in a process of its own, which withholds events once it is told to.
import { Core } from '@siftcast/multicast'
import { withhold } from '../support/withholding.js'

export { start, status } from './peer.js'

let core
const { handle } = Core.prototype
Core.prototype.handle = function (...given) {
  core = this
  return handle.apply(this, given)
}

export const turnHostile = (manner) => withhold(core, manner)
