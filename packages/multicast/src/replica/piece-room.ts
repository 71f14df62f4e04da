import { formatBytes } from '@siftcast/schema'
import { roomIn } from '../log/bounds.js'
import type { Log } from '../log/log.js'
import type { Batch } from '../model/batch.js'
import { noteIn } from '../model/piece.js'
import type { Context } from '../runtime/context.js'

/** Headers and signatures take a little, and a full history is cut to a little below its bound. */
const USABLE_SHARE = 0.95

/** Why the attachment of this piece cannot be kept, if it cannot. It would only push out its own start, and all else. */
export function misfitOf({ peer, settings }: Context, log: Log, piece: Batch, fullPeers: number): string | undefined {
  const { history, cell, replicas } = log
  if (history === undefined) return `${cell.domain} keeps no history, which an attachment needs`
  const { size } = noteIn(piece)
  const tooLarge = (roomBytes: number): string =>
    `the attachment is over the ${formatBytes(1024 * Math.floor(roomBytes / 1024))} that fit`
  const domainRoom = USABLE_SHARE * roomIn(history.bytes ?? Infinity)
  if (size > domainRoom) return `${tooLarge(domainRoom)} in the history of ${cell.domain}; raise "bytes" in its schema`
  const peerRoom = USABLE_SHARE * settings.maxHistoryBytes * Math.max(1, fullPeers / replicas)
  if (size <= peerRoom) return undefined
  return `${tooLarge(peerRoom)} on ${peer} and its neighbours (maxHistoryBytes); raise that limit, or add full peers`
}
