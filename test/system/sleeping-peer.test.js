import { expect } from 'chai'
import { startNode } from '../history/commands.js'
import { stopAllClis } from '../support/cli.js'
import { ANY_PORT, range, useTestnet } from '../support/testnet.js'

const SCHEMAS = [{ name: 'notes' }, { name: 'strict', minReplicas: 2 }]

async function fetchOn(peer, name) {
  const seen = { numbers: [], hasGap: false }
  const events = (await peer.domain(name)).fetch('', { onGap: () => (seen.hasGap = true) })
  for await (const { data } of events) seen.numbers.push(data.n)
  return seen
}

describe('two full peers, of which one is frozen', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('lets the other serve a fetch without waiting for it, also after a restart alone', async () => {
    // A fetch that waited for the frozen peer to be given up would not end.
    const options = {
      listen: [ANY_PORT],
      bootstrap: [],
      dataDir: await net.folder(),
      settings: { recoveryWindowMs: 600_000 },
    }
    const awake = await net.full(options)
    const { cli: sleeper } = await startNode(await net.folder(), awake.addresses()[0])
    for (const schema of SCHEMAS) {
      const domain = await awake.domain({ ...schema, history: { age: '1h' } })
      await Promise.all(range(100).map((n) => domain.publish({ n })))
    }

    sleeper.child.kill('SIGSTOP')
    expect(await fetchOn(awake, 'notes')).to.eql({ numbers: range(100), hasGap: false })

    await awake.stop()
    const restarted = await net.full(options)
    expect(await fetchOn(restarted, 'strict')).to.eql({ numbers: range(100), hasGap: false })
    expect(await fetchOn(restarted, 'notes')).to.eql({ numbers: range(100), hasGap: true })
  })
})
