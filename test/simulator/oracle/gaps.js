import { DEFAULT_SETTINGS } from '@siftcast/multicast'
import { HOME_CELLS } from '@siftcast/schema'
import { REUNION_MS } from './cuts.js'

/** No more than this is counted toward `maxLogBytes` for an event, beside its own bytes. */
const EVENT_OVERHEAD_BYTES = 1024

/** What a gap covers, and whether there are grounds for one at all. */
export class Gaps {
  #world
  #cuts
  #holders
  #publications
  #settings
  #lostEveryHolder = false
  /** When peers were gone without a word: `{ peer, fromMs, toMs }`. */
  #outages = []

  constructor(world, cuts, holders, publications) {
    this.#world = world
    this.#cuts = cuts
    this.#holders = holders
    this.#publications = publications
    this.#settings = { ...DEFAULT_SETTINGS, ...world.settings }
    world.on('exit', ({ peer }) => {
      // Behind a firewall that drops dials, nothing shows that its port has closed.
      const isHidden = world.livePeers.some((other) => world.network.drops(other, peer))
      const isUnheard = !peer.powered || isHidden || cuts.part([peer], world.livePeers, world.nowMs, world.nowMs)
      if (isUnheard) this.#outages.push({ peer, fromMs: world.nowMs, toMs: Infinity })
    })
    world.on('start', ({ peer }) => {
      for (const outage of this.#outages) if (outage.peer === peer) outage.toMs = Math.min(outage.toMs, world.nowMs)
    })
  }

  /** Enough has been published to reach `maxLogBytes`, which cuts the window short. */
  get mayHaveFilledLogs() {
    const sizeOf = ({ json, payloadBytes = 0 }) => EVENT_OVERHEAD_BYTES + json.length + payloadBytes
    return [...this.#publications.values()].reduce((sum, each) => sum + sizeOf(each), 0) > this.#settings.maxLogBytes
  }

  /** To be told when a peer has gone. */
  onExit(process) {
    const { witnessesOf, logs } = this.#holders.census()
    // Readers wait for a shard's markers, even if it has no event.
    const isLostShard = ({ log, length }) => length > 0 && Number(log.split('/')[1]) >= HOME_CELLS && !logs.has(log)
    this.#lostEveryHolder ||= process.segments(Infinity).some(isLostShard)
    for (const { batch } of this.#publications.values()) {
      if (!batch.wasShown || witnessesOf(batch).length > 0) continue
      batch.allHoldersDownAtMs ??= this.#world.nowMs
      this.#lostEveryHolder = true
    }
  }

  /** Whether the conditions for repair have been broken so far, for all or for this subscription. */
  hasGrounds(subscription) {
    if (this.#lostEveryHolder || this.#cuts.wasChain || this.mayHaveFilledLogs) return true
    // A read of what is stored also has a gap for peers that have been silent for longer than the window.
    const { fetch, replay } = subscription.options
    const readsStored = fetch || readsLatest(replay)
    // A peer that has restarted alone cannot tell for how long.
    if (readsStored && subscription.process.warnings.some(({ kind }) => kind === 'alone')) return true
    const outages = readsStored ? this.#outages : []
    const faults = [...this.#cuts.during(0, Infinity), ...outages, ...subscription.stalls]
    return longestSpellMs(faults, this.#world.nowMs) > this.#settings.recoveryWindowMs
  }

  /** Too few are left to hold a log, and others have been silent for so long that they may have gone on by themselves. */
  isShortOfHolders({ options: { fetch, replay }, process, domain }) {
    const left = this.#world.livePeers.filter((peer) => peer.process.core.isFull).length
    const isLong = ({ fromMs, toMs }) =>
      toMs === Infinity && this.#world.nowMs - fromMs > this.#settings.recoveryWindowMs
    return (fetch || readsLatest(replay)) && left < process.schemas.get(domain)?.replicas && this.#outages.some(isLong)
  }

  /**
   * The events that a gap speaks for as it is taken: those that the subscription has not read past in silence, and that
   * a holder has let go or no peer within its reach has.
   */
  coveredFor(account) {
    const { holdersOf, witnessesOf } = this.#holders.census()
    const reader = account.subscription.process.peer
    const isInReach = (peer) => !this.#cuts.partNow(peer, reader)
    const readTo = this.#positionsRead(account)
    return [...this.#publications.values()].filter(({ id, batch }) => {
      if (account.had.has(id)) return false
      const holders = holdersOf(batch)
      if (batch.places.length > 0 && batch.places.every(({ epoch, position }) => position < readTo.get(epoch)))
        return false
      return witnessesOf(batch).some((peer) => !holders.includes(peer)) || !holders.some(isInReach)
    })
  }

  /** Per segment, the last position that an event is sure to have come from. */
  #positionsRead(account) {
    const readTo = new Map()
    for (const id of account.had) {
      const publication = this.#publications.get(id)
      const { places } = publication.batch
      if (!account.hasReadUpTo(publication)) continue
      if (places.length === 0 || places.some(({ epoch }) => epoch !== places[0].epoch)) continue
      const [{ epoch, position }] = places
      readTo.set(epoch, Math.max(position, readTo.get(epoch) ?? 0))
    }
    return readTo
  }
}

function readsLatest(replay) {
  return replay?.type === 'latest' || replay?.type === 'view'
}

/** Faults with no time to repair in between are one. */
function longestSpellMs(faults, nowMs) {
  let [longestMs, fromMs, toMs] = [0, 0, -Infinity]
  for (const fault of faults.toSorted((one, other) => one.fromMs - other.fromMs)) {
    if (fault.fromMs > toMs + REUNION_MS) fromMs = fault.fromMs
    toMs = Math.max(toMs, Math.min(fault.toMs, nowMs))
    longestMs = Math.max(longestMs, toMs - fromMs)
  }
  return longestMs
}
