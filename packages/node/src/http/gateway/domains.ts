import { checkDomainName } from '@siftcast/schema'
import { raceSignal } from 'race-signal'
import { NoNetworkError } from '../../api/errors.js'
import type { BulkDomain, LaunchedPeer } from '../../api/internal.js'
import { HttpError } from '../failure.js'
import { HTTP_LIMITS } from '../limits.js'

/** The domains that requests have named, each opened once. */
export class GatewayDomains {
  /** A name that failed to open stays, as undefined: the peer still follows it, so it counts towards the limit. */
  private readonly openings = new Map<string, Promise<BulkDomain> | undefined>()

  constructor(private readonly peer: LaunchedPeer) {}

  open(name: string, signal: AbortSignal): Promise<BulkDomain> {
    return raceSignal(this.openings.get(name) ?? this.begin(name), signal)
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
