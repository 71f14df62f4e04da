import type { Startable, Transport } from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import { messageOf } from '@siftcast/schema'
import { AddressError, ListenError } from '../api/errors.js'
import { LISTEN_FAULTS } from '../base/addresses.js'
import { codeOf } from '../base/input-errors.js'

/** One list of addresses may serve machines with and without IPv6. */
function onlyLacksIpv6(address: Multiaddr, error: unknown): boolean {
  return /^\/ip6\/::1?\//.test(address.toString()) && ['EAFNOSUPPORT', 'EADDRNOTAVAIL'].includes(codeOf(error) ?? '')
}

/** Fails a node's start if it cannot listen on an address. libp2p passes over many in silence, as long as another works. */
export class ListenCheck implements Startable {
  private readonly attempts = new Map<string, Promise<void>>()

  constructor(private readonly addresses: readonly Multiaddr[]) {}

  watch(transport: Transport): Transport {
    const createListener = transport.createListener.bind(transport)
    transport.createListener = (options) => {
      const listener = createListener(options)
      const listen = listener.listen.bind(listener)
      listener.listen = (address) => {
        const attempt = listen(address)
        this.attempts.set(address.toString(), attempt)
        return attempt
      }
      return listener
    }
    return transport
  }

  start(): void {
    // The transports begin to listen after every `start`, and before the `afterStart` of any service.
  }

  async afterStart(): Promise<void> {
    const listensAtAll = (await Promise.allSettled(this.attempts.values())).some(({ status }) => status === 'fulfilled')
    for (const address of this.addresses) {
      const failure = `cannot listen on ${address.toString()}`
      const attempt = this.attempts.get(address.toString())
      if (attempt === undefined) {
        throw new AddressError(`${failure}: only TCP, /ws and /wss addresses can be used, and none in a browser`)
      }
      await attempt.catch((cause: unknown) => {
        if (listensAtAll && onlyLacksIpv6(address, cause)) return
        throw new ListenError(`${failure}: ${LISTEN_FAULTS.get(codeOf(cause) ?? '') ?? messageOf(cause)}`, { cause })
      })
    }
  }

  stop(): void {
    this.attempts.clear()
  }
}
