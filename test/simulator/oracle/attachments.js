import { isDeepStrictEqual } from 'node:util'

/** An attachment whose event was acknowledged reads back whole, or fails. It may fail only near a cut. */
export class AttachmentRecord {
  stored = []
  reads = 0
  isAtRest = false
  #shop

  constructor(shop) {
    this.#shop = shop
  }

  onRead(process, { pieces, attachment }, { pieces: got, failure, startedMs }) {
    const { record, nowMs } = this.#shop.trial
    const isSame = (piece, at) => isDeepStrictEqual([...piece], [...got[at]])
    if (failure === undefined) this.reads++
    if (failure === undefined && !pieces.every(isSame))
      record.breach('unexpected', `${process.peer.name} read other bytes of ${attachment.id}`)
    else if (failure !== undefined && (this.isAtRest || !record.cuts.touch(startedMs, nowMs)))
      this.#shop.onFailure(process, failure, `reading ${attachment.id}`)
  }
}
