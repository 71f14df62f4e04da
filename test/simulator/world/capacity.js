// The simulator's own account of what each peer carries. It reads the messages, and takes no figure from the core.

/** The events that a message carries. */
export function eventsCarriedBy({ span, question, answer }) {
  if (question?.type === 'publish') return question.batch.length
  const parts = (span ?? answer?.span ?? answer)?.entries ?? question?.writes
  let events = 0
  if (parts !== undefined) for (const { batch } of parts) events += batch.length
  return events
}

/** Measures the copies a second that each peer sends and receives from now on. */
export class LoadGauge {
  #world
  #sinceMs
  #before

  constructor(world) {
    this.#world = world
    this.#sinceMs = world.nowMs
    this.#before = new Map(world.livePeers.map((peer) => [peer, peer.copies]))
  }

  copiesPerSecondOf(peer) {
    return (1000 * (peer.copies - (this.#before.get(peer) ?? 0))) / (this.#world.nowMs - this.#sinceMs)
  }

  /** Each live peer with the `share` of its capacity that it has used, the fullest first. */
  read() {
    return this.#world.livePeers
      .map((peer) => ({ peer, share: this.copiesPerSecondOf(peer) / peer.capacity }))
      .sort((a, b) => b.share - a.share)
  }
}
