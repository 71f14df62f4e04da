import { checkDomainName } from '@siftcast/schema'
import delay from 'delay'
import { raceSignal } from 'race-signal'
import { NoNetworkError } from '../../api/errors.js'
import type { BulkDomain, LaunchedPeer } from '../../api/internal.js'
import { codeOf } from '../../base/input-errors.js'
import { HttpError } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'

const RETRY_MS = 250

/** The domains that requests have named, each opened once. */
export class GatewayDomains {
  /** A name that failed to open stays, as undefined: the peer still follows it, so it counts towards the limit. */
  private readonly openings = new Map<string, Promise<BulkDomain> | undefined>()

  constructor(private readonly peer: LaunchedPeer) {}

  open(name: string, signal: AbortSignal): Promise<BulkDomain> {
    return raceSignal(this.openings.get(name) ?? this.begin(name), signal)
  }

  /** Tries `work` until the network answers, however long the peer is joining or offline. */
  async whenOnline<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    for (;;) {
      try {
        await this.peer.ready({ signal })
        return await work()
      } catch (error) {
        if (codeOf(error) !== 'ERR_NO_NETWORK' && codeOf(error) !== 'ERR_NOT_ACKNOWLEDGED') throw error
      }
      await delay(RETRY_MS, { signal })
    }
  }

  private begin(name: string): Promise<BulkDomain> {
    checkDomainName(name)
    if (!this.peer.status().ready) throw new NoNetworkError('the peer has not joined a network yet; try again')
    if (!this.openings.has(name) && this.openings.size >= HTTP_LIMITS.domains) {
      const remedy = 'use fewer domains, and tell their events apart by an attribute'
      throw new HttpError('ERR_LIMIT', `the gateway has opened its limit of ${HTTP_LIMITS.domains} domains; ${remedy}`)
    }
    const opening = this.peer.domain(name)
    this.openings.set(name, opening)
    opening.catch(() => this.openings.set(name, undefined))
    return opening
  }
}
