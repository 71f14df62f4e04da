import type { BulkDomain, LaunchedPeer, PeerStatus } from '../../api/internal.js'
import type { GatewayDomains } from '../gateway/domains.js'

/** Tells the domains that show some sign of life from the names that were only typed into the page. */
export class KnownDomains {
  /** The gateway's limit on domains bounds it. */
  private readonly onlyTyped = new Set<string>()

  constructor(
    private readonly peer: LaunchedPeer,
    private readonly domains: GatewayDomains,
  ) {}

  /** Their schemas' versions by name, in the order of the names. */
  list({ domains, trees, logs }: PeerStatus): Map<string, number | undefined> {
    const versions = new Map(domains.map(({ name, version }) => [name, version]))
    const logged = logs.filter(({ entries }) => entries > 0).map(({ domain }) => domain)
    for (const name of logged) this.confirm(name)
    for (const { domain, index, children } of trees) if (index !== 'schema' && children.length > 0) this.confirm(domain)
    for (const [name, version] of versions) if (version !== undefined) this.confirm(name)
    const subscribed = trees.filter(({ index }) => index !== 'schema').map(({ domain }) => domain)
    const names = [...new Set([...versions.keys(), ...logged, ...subscribed])].filter((name) => !this.isUnknown(name))
    return new Map(names.sort().map((name) => [name, versions.get(name)]))
  }

  async open(name: string, signal: AbortSignal): Promise<BulkDomain> {
    const wasKnown = this.list(this.peer.status()).has(name)
    const opening = this.domains.open(name, signal)
    // Before it is open, or the page's list would have it meanwhile.
    if (!wasKnown) this.onlyTyped.add(name)
    const domain = await opening
    if (domain.schema !== undefined) this.confirm(name)
    return domain
  }

  confirm(name: string): void {
    this.onlyTyped.delete(name)
  }

  isUnknown(name: string): boolean {
    return this.onlyTyped.has(name)
  }
}
