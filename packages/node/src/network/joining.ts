import { formatDuration } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import { NoNetworkError } from '../api/errors.js'
import type { Warning } from '../api/peer.js'
import { markHandled, resolvesWithin } from '../base/waiting.js'
import { describeFault, type DialFault } from './connect.js'

/** Handshakes that fail for this long mean a wrong key: a busy libp2p node refuses them for only a second. */
const HANDSHAKE_PATIENCE_MS = 1500
const NOBODY_NEARBY =
  'discovery found no peer to join on the local network; check that one listens there with discovery on and the same ' +
  'network key, and that no firewall blocks its port or mDNS (UDP 5353), or give its address to bootstrap from'

interface Attempts {
  fault: DialFault | undefined
  /** When the dials began to end as the last one did. */
  sinceMs: number
}

/** The wait for a peer's first contact with its network, and the reason if none comes. */
export class Joining {
  private readonly joined = Promise.withResolvers<undefined>()
  private readonly turnedAway = Promise.withResolvers<undefined>()
  private readonly attempts = new Map<string, Attempts>()
  private hopeless = Promise.withResolvers<undefined>()
  private isJoined = false

  constructor(
    private readonly bootstrap: readonly string[],
    private readonly timeoutMs: number,
    private readonly warn: (warning: Warning) => void,
    private readonly discovers = false,
  ) {
    markHandled(this.joined.promise)
  }

  async wait(signal: AbortSignal | undefined): Promise<void> {
    signal?.throwIfAborted()
    if (this.isJoined) return
    if (this.timeoutMs === Infinity) return raceSignal(this.joined.promise, signal)
    const outcome = Promise.race([this.joined.promise, this.hopeless.promise])
    const early = await resolvesWithin(outcome, this.timeoutMs, signal)
    this.throwUnlessJoined(early ? 'no network' : `no network after ${formatDuration(this.timeoutMs)}`)
  }

  /** Resolves if every bootstrap address fails before the join, and there is no other way in. */
  get seemsOffline(): Promise<undefined> {
    return this.turnedAway.promise
  }

  succeed(): void {
    this.isJoined = true
    this.joined.resolve(undefined)
  }

  cancel(error: Error): void {
    this.joined.reject(error)
  }

  /** Notes how the dial of a bootstrap address ended: with a fault, or with a link. */
  record(address: string, fault: DialFault | undefined): void {
    if (this.isJoined) return
    const nowMs = performance.now()
    const previous = this.attempts.get(address)
    if (previous === undefined || previous.fault !== fault) {
      this.attempts.set(address, { fault, sinceMs: nowMs })
      if (fault !== undefined && fault !== 'self' && this.timeoutMs === Infinity) {
        this.warn({ kind: 'connect', message: `still trying to join: ${describeFault(fault, address)}` })
      }
    }
    const refusals = this.bootstrap.map((each) => this.attempts.get(each))
    const hasFailed = (each: Attempts | undefined): boolean => each?.fault !== undefined && each.fault !== 'self'
    if (!this.discovers && refusals.every(hasFailed)) this.turnedAway.resolve(undefined)
    if (refusals.every((each) => each?.fault === 'handshake' && nowMs - each.sinceMs >= HANDSHAKE_PATIENCE_MS)) {
      this.hopeless.resolve(undefined)
      this.hopeless = Promise.withResolvers()
    }
  }

  private throwUnlessJoined(headline: string): void {
    if (this.isJoined) return
    const causes = this.bootstrap.map((address) => {
      const { fault } = this.attempts.get(address) ?? { fault: 'silent' }
      if (fault !== undefined) return describeFault(fault, address)
      return `${address} answered, but did not let us join; check that it has joined a network itself`
    })
    if (this.discovers) causes.push(NOBODY_NEARBY)
    throw new NoNetworkError(`${headline}: ${causes.join('; and ') || 'no peer is known; give a bootstrap address'}`)
  }
}
