import { platform } from '#platform'
import type { AbortOptions, MultiaddrResolver } from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import { WIRE_LIMITS } from '@siftcast/multicast'
import { isDnsaddr, peerOf, readableAddresses } from '../base/addresses.js'

const PREFIX = 'dnsaddr='
/** A record may name another `/dnsaddr`, and they may form a circle. */
const MAX_LOOKUPS = 8

/** The addresses that a `/dnsaddr` lists in its TXT records. They are shuffled, so that one bad peer holds up nobody for long. */
async function resolve(address: Multiaddr, { signal }: AbortOptions = {}): Promise<Multiaddr[]> {
  const peer = peerOf(address)
  const names = [address]
  const found: Multiaddr[] = []
  const failures: unknown[] = []
  for (const [at, name] of names.entries()) {
    if (at === MAX_LOOKUPS) break
    const records = await platform
      .textRecords(`_dnsaddr.${name.getComponents()[0]?.value ?? ''}`, signal)
      .catch((error: unknown) => {
        failures.push(error)
        return []
      })
    const listed = readableAddresses(
      records.filter((text) => text.startsWith(PREFIX)).map((text) => text.slice(PREFIX.length)),
    )
    for (const each of listed) {
      if (peer !== undefined && (peerOf(each) ?? peer) !== peer) continue
      if (isDnsaddr(each)) names.push(each)
      else found.splice(Math.floor(Math.random() * (found.length + 1)), 0, each)
    }
  }
  if (found.length > 0) return found.slice(0, WIRE_LIMITS.addressesPerContact)
  if (failures.length > 0) throw failures[0]
  throw Object.assign(new Error(`${address.toString()} lists no address`), { code: 'ENODATA' })
}

/** In place of libp2p's, which in a browser asks public DNS servers that nobody gave us. */
export const dnsaddrResolver = { canResolve: isDnsaddr, resolve } satisfies MultiaddrResolver
