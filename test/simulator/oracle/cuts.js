/** Peers go on meeting again for a while after a partition heals or a pause ends. */
export const REUNION_MS = 15_000

/** When partitions, pauses and broken links kept which peers apart. */
export class Cuts {
  /** Two full peers have been three links apart, which no relay mends. */
  wasChain = false
  #world
  /** Each has the peers of one `side`, or none if it may have come between any two. */
  #cuts = []
  #split

  constructor(world) {
    this.#world = world
    world.on('cut', (cause, side) => this.#begin(cause, new Set(side)))
    world.on('mended', (cause) => {
      this.#cuts.findLast((cut) => cut.cause === cause).toMs = world.nowMs
    })
    world.on('rewired', (peers = []) => {
      for (const peer of peers) this.#begin(undefined, new Set([peer])).toMs = world.nowMs
    })
    for (const change of ['cut', 'mended', 'rewired', 'ready', 'exit']) world.on(change, () => this.#followSplit())
  }

  /** Two full peers have neither a link nor a common neighbour, though no partition lies between them. */
  get isSplit() {
    return this.#split !== undefined
  }

  get wasSplit() {
    return this.#cuts.some((cut) => cut.side === undefined)
  }

  /** The cuts that overlap this time, each with the reunion after it. */
  during(fromMs, toMs) {
    return this.#cuts.filter((cut) => cut.fromMs <= toMs && cut.toMs + REUNION_MS >= fromMs)
  }

  touch(fromMs, toMs) {
    return this.during(fromMs, toMs).length > 0
  }

  /** Whether a cut in this time came between one of `some` peers and one of the `others`. */
  part(some, others, fromMs, toMs) {
    return this.during(fromMs, toMs).some((cut) => some.some((one) => others.some((other) => parts(cut, one, other))))
  }

  partNow(one, other) {
    return this.#cuts.some((cut) => cut.toMs === Infinity && parts(cut, one, other))
  }

  #begin(cause, side) {
    const cut = { cause, side, fromMs: this.#world.nowMs, toMs: Infinity }
    this.#cuts.push(cut)
    return cut
  }

  #followSplit() {
    const { network, livePeers, nowMs } = this.#world
    if (!network.hasObstacles && !this.isSplit) return
    const peers = livePeers.filter(({ routes, process }) => routes && process.ready && !process.paused)
    const canLink = (one, other) => network.admits(one, other) || network.admits(other, one)
    const meet = (one, other) => canLink(one, other) || peers.some((via) => canLink(one, via) && canLink(via, other))
    let isSplit = false
    for (const one of peers) {
      const strangers = peers.filter((other) => !network.divides(one, other) && !meet(one, other))
      isSplit ||= strangers.length > 0
      this.wasChain ||= strangers.some((other) => peers.some((via) => canLink(via, other) && meet(one, via)))
    }
    if (isSplit === this.isSplit) return
    this.#world.note(isSplit ? 'some full peers have no common neighbour' : 'all full peers can meet again')
    if (!isSplit) this.#split.toMs = nowMs
    this.#split = isSplit ? this.#begin(this, undefined) : undefined
  }
}

function parts({ side }, one, other) {
  return side === undefined || side.has(one) !== side.has(other)
}
