import { expect } from 'chai'
import { ConnectionSweep } from '../../dist/network/connection-sweep.js'
import { LINK_PROTOCOL } from '../../dist/network/stream-opener.js'

describe('the sweep of connections', () => {
  it("tags needed peers, closes our idle connections, and spares the host's", async () => {
    const connection = (name, fields) => ({ name, remotePeer: name, direction: 'outbound', streams: [], ...fields })
    let open = [
      connection('idle'),
      connection('linked', { streams: [{ protocol: LINK_PROTOCOL }] }),
      connection('spare', { remotePeer: 'linked' }),
      connection('gossiping', { streams: [{ protocol: '/meshsub/1.2.0' }] }),
      connection('kept'),
      connection('foreign'),
      connection('inbound', { direction: 'inbound' }),
    ]
    for (const each of open) each.close = () => (open = open.filter((other) => other !== each))
    const tagged = []
    const components = {
      events: new EventTarget(),
      logger: { forComponent: () => () => undefined },
      connectionManager: { getConnections: (peer) => open.filter(({ remotePeer }) => !peer || remotePeer === peer) },
      peerStore: {
        has: () => true,
        get: (peer) => ({ tags: new Map(['kept', 'linked'].includes(peer) ? [['keep-alive-kad-dht', {}]] : []) }),
        merge: (peer, { tags }) => tagged.push([peer, tags.siftcast?.value]),
      },
    }
    const sweep = new ConnectionSweep(components, {
      neededPeers: () => ['linked'],
      mayClose: ({ name }) => name !== 'foreign',
    })
    const openAfter = async (sweeps) => {
      for (let done = 0; done < sweeps; done++) await sweep.sweep()
      return open.map(({ name }) => name)
    }
    try {
      expect(await openAfter(1)).to.have.length(7)
      expect(await openAfter(1)).to.eql(['linked', 'gossiping', 'kept', 'foreign', 'inbound'])
      expect(await openAfter(22)).to.eql(['linked', 'gossiping', 'kept', 'foreign'])
    } finally {
      await sweep.stop()
    }
    expect(tagged).to.eql([
      ['linked', 50],
      ['linked', undefined],
    ])
  })
})
