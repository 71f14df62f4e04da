import '@ungap/with-resolvers'
import { identify } from '@libp2p/identify'
import { multiaddr } from '@multiformats/multiaddr'
import { until } from '../../../../test/support/testnet.js'
import { createHost } from '../../dist/network/host.js'
import { Network, ownAddresses } from '../../dist/network/network.js'

/** A peer's side of libp2p with no core behind it. The test gives the effects, and reads the inputs. */
class BareNetwork {
  inputs = []
  warnings = []
  counters = { bytesSent: 0, bytesReceived: 0, bytesRelayed: 0 }
  #calls = 0

  async start({ listen = ['/ip4/127.0.0.1/tcp/0'], networkKey, makeNode, ...context } = {}) {
    const services = {
      identify: identify(),
      network: (components) => {
        this.components = components
        this.network = new Network(components, {
          counters: this.counters,
          ownsNode: makeNode === undefined,
          maxRelayBytesPerSecond: Infinity,
          input: (input) => this.inputs.push(input),
          warn: (warning) => this.warnings.push(warning),
          needs: () => true,
          onBootstrapDial: () => undefined,
          ...context,
        })
        return { start: () => this.network.start(), beforeStop: () => this.network.stop(), stop: () => undefined }
      },
    }
    this.node = await (makeNode?.(services) ?? createHost({ listen: listen.map(multiaddr), networkKey }, services))
    this.id = this.node.peerId.toString()
    await this.node.start()
    return this
  }

  get addresses() {
    return ownAddresses(this.components)
  }

  /** The first input of this type with these fields. */
  input(type, fields = {}) {
    const fits = (input) => Object.entries({ type, ...fields }).every(([name, value]) => input[name] === value)
    return until(() => this.inputs.find(fits), `${type} ${JSON.stringify(fields)}`)
  }

  /** Gives the `linkUp` or `dialFailed`. */
  dial({ id, addresses }, fields) {
    const dial = ++this.#calls
    this.network.perform({ type: 'dial', dial, peer: id, addresses, ...fields })
    return until(() => this.inputs.find((input) => input.dial === dial))
  }

  async probe({ id, addresses }) {
    const probe = ++this.#calls
    this.network.perform({ type: 'probe', probe, peer: id, addresses })
    return (await this.input('probed', { probe })).reached
  }

  async linkTo(other) {
    const up = await this.dial(other)
    await other.input('linkUp', { peer: this.id })
    return up
  }
}

/** Gives a function that starts one. All are stopped after each test. */
export function useBareNetworks() {
  const started = []
  afterEach(() => Promise.all(started.splice(0).map(({ node }) => node?.stop())))
  return (options) => started[started.push(new BareNetwork()) - 1].start(options)
}
