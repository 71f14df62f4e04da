import { expect } from 'chai'
import { connect } from 'node:net'
import { pipeline } from 'node:stream/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { range, useTestnet, watch } from '../support/testnet.js'

const EVENTS = 72
const PAYLOAD_BYTES = 100_000
/** The history then needs 36 s at least. */
const BYTES_PER_MS = 200

describe('a hand-over on a narrow link', () => {
  const net = useTestnet()

  it('is waited for beyond half a minute, and loses nothing', async function () {
    this.timeout(120_000)
    let isNarrow = false
    async function* narrowed(chunks) {
      for await (const chunk of chunks) {
        if (isNarrow) await sleep(chunk.length / BYTES_PER_MS)
        yield chunk
      }
    }
    const peers = []
    while (peers.length < 2) {
      const listen = await net.closedAddress()
      const { address } = await net.server((caller) => {
        const callee = connect({ host: '127.0.0.1', port: Number(listen.split(':')[1]) })
        void Promise.allSettled([pipeline(caller, narrowed, callee), pipeline(callee, narrowed, caller)])
      })
      peers.push(await net.full({ listen: [listen], announce: [address] }))
    }
    const domain = await peers[0].domain({ name: 'd', replicas: 1, history: { age: '1h' } })
    for (const n of range(EVENTS)) await domain.publish({ n }, { payload: new Uint8Array(PAYLOAD_BYTES) })
    const holds = (peer) => peer.status().logs.some(({ entries }) => entries > 0)
    const [holder, heir] = [peers.filter(holds), peers.filter((peer) => !holds(peer))].flat()
    expect(holds(heir)).to.equal(false)

    const { warnings } = watch(holder)
    isNarrow = true
    await holder.stop()
    expect(warnings).to.eql([])
    expect(heir.status().logs.reduce((sum, { entries }) => sum + entries, 0)).to.equal(EVENTS)
  })
})
