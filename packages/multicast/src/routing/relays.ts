import { WIRE_LIMITS } from '../base/settings.js'
import { Throttle } from '../base/throttle.js'
import type { Context } from '../runtime/context.js'
import type { Contact, RelayMessage } from '../wire/messages.js'
import type { Dialler } from './dialler.js'
import type { Link } from './link.js'
import type { Links } from './links.js'
import type { View } from './view.js'

const FIRST_RETRY_MS = 10_000
const MAX_RETRY_MS = 30_000
/** An honest peer calls less often, so this keeps anyone from having us flood our neighbours, or dial in a loop. */
const MIN_CALL_INTERVAL_MS = 1000

/** Brings together neighbours that cannot dial each other, and looks after this peer's own relayed links. */
export class Relays {
  private readonly retries = new WeakMap<Link, { atMs: number; backoffMs: number }>()
  private readonly callsPassedOn = new Throttle<Link>(MIN_CALL_INTERVAL_MS)
  private readonly callsTaken = new Throttle<Link>(MIN_CALL_INTERVAL_MS)

  constructor(
    private readonly context: Context,
    private readonly links: Links,
    private readonly view: View,
    private readonly dialler: Dialler,
  ) {}

  /** Whether some neighbour depends on this peer for a link. */
  get servesOthers(): boolean {
    return this.view.links().some(({ relays }) => relays.some(({ peer }) => peer === this.context.peer))
  }

  onSeek(seeker: Link, { peers, stuck }: Extract<RelayMessage, { type: 'seek' }>): void {
    const { nowMs, settings } = this.context
    // A light stranger does not get to choose whom our neighbours dial.
    const calls = stuck && (seeker.full || seeker.leaving) && this.callsPassedOn.allows(seeker, nowMs)
    for (const peer of new Set(peers)) {
      const sought = this.view.linkTo(peer)
      if (sought === undefined || peer === seeker.peer || nowMs - sought.heardMs > 2 * settings.heartbeatMs) continue
      seeker.keep()
      sought.keep()
      const { contact, revision } = sought
      seeker.send({ type: 'vouch', contact, revision, relays: seeker.canRelay && sought.canRelay })
      if (calls && !sought.isFirstRelease) sought.send({ type: 'call', caller: seeker.contact })
    }
  }

  /** A link may work one way only. If not, this peer seeks the caller too, and so both look for a common neighbour. */
  onCall(link: Link, caller: Contact): void {
    if (this.links.to(caller.peer).length > 0 || !this.callsTaken.allows(link, this.context.nowMs)) return
    this.dialler.reach(caller)
  }

  tick(): void {
    const carriers = new Set<Link>()
    for (const link of this.links.all()) {
      if (link.relay === undefined) continue
      const carrier = this.view.linkTo(link.relay)
      if (carrier !== undefined) carriers.add(carrier)
      if (this.view.linkTo(link.peer) === link) this.retryDirectly(link)
    }
    for (const carrier of carriers) carrier.keep()
    this.links.nameRelays([...carriers].slice(0, WIRE_LIMITS.relaysPerHello).map((link) => link.contact))
  }

  private retryDirectly(link: Link): void {
    const { nowMs } = this.context
    const last = this.retries.get(link)
    if (last !== undefined && (nowMs < last.atMs || !this.dialler.hasSpareDials)) return
    const backoffMs = Math.min((last?.backoffMs ?? 0) + FIRST_RETRY_MS, MAX_RETRY_MS)
    this.retries.set(link, { atMs: nowMs + this.context.jitter(backoffMs), backoffMs })
    if (last !== undefined) this.dialler.dialDirectly(link.contact)
  }
}
