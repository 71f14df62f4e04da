// Audits on real processes: the commands against a root that withholds, and beside the first release.
import { createHash } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { HOME_DEFINITION, homeCellOf, keyMaterial } from '@siftcast/schema'
import { expect } from 'chai'
import { host } from '../../bench/processes.js'
import { defineSchema } from '../../index.js'
import { cryptographyOf, identityOf } from '../../packages/node/dist/keys/identity.js'
import { ROOT, runCli, startCli, stopAllClis } from '../support/cli.js'
import { ANY_PORT, collect, range, until, useTestnet, watch } from '../support/testnet.js'
import { useOldPeers } from './old-peers.js'

const { positionOf } = cryptographyOf(identityOf(new Uint8Array(32)))
const numberOf = (bytes) => BigInt(`0x${Buffer.from(bytes, 'latin1').toString('hex')}`)

/** A domain in which `root` is the closest of the `full` peers to the home cell of `publisher`. */
function domainUnder(root, full, publisher) {
  const isUnder = (name) => {
    const material = keyMaterial(name, HOME_DEFINITION, homeCellOf(publisher.id))
    const key = numberOf(createHash('sha256').update(material).digest('latin1'))
    const distanceOf = ({ id }) => numberOf(positionOf(id)) ^ key
    return full.every((other) => distanceOf(root) <= distanceOf(other))
  }
  return range(10_000)
    .map((number) => `audited-${number}`)
    .find(isUnder)
}

describe('audits on real processes', () => {
  const net = useTestnet()
  const startOld = useOldPeers(net)
  afterEach(stopAllClis)

  /** Three honest peers, and a root for `publisher` that withholds in this manner. */
  async function stage(manner) {
    const [honest] = await net.grow(3)
    const [bootstrap] = honest.addresses()
    const process = host(new URL('withholder.js', import.meta.url))
    net.afterStop(process.kill)
    const root = await process.call('start', ROOT, { listen: [ANY_PORT], bootstrap: [bootstrap] })
    await until(() => net.peers.every((peer) => peer.status().links.filter(({ full }) => full).length === 3))
    const publisher = await net.key('identity')
    const name = domainUnder(root, net.peers, publisher)
    await honest.domain(defineSchema({ name, replicas: 3 }))
    await process.call('turnHostile', { root: manner })
    const pub = (n, ...flags) =>
      runCli(['pub', name, '--bootstrap', bootstrap, '--identity', publisher.path, ...flags], { input: `{"n":${n}}\n` })
    return { name, honest, bootstrap, root, pub }
  }

  it('has pub --audit get an event past a root that keeps it, which a plain pub does not', async () => {
    const { name, honest, root, pub } = await stage('hoards')
    const plain = collect(await (await honest.domain(name)).subscribe(''))

    expect(await pub(1)).to.include({ code: 0 })
    const audited = await pub(2, '--audit')

    expect(audited.code).to.equal(0)
    expect(audited.stderr).to.include(`the suspect is the root ${root.id}`)
    expect(await plain.numbers(1)).to.eql([2])
  })

  it('has a sub with audit in its config fetch what the root leaves out, and count it', async () => {
    const { name, honest, bootstrap, root, pub } = await stage('omits')
    const plain = collect(await (await honest.domain(name)).subscribe(''))
    const [config, http] = [join(await net.folder(), 'siftcast.yaml'), await net.closedAddress()]
    await writeFile(config, 'audit: true\n')
    const sub = startCli(['sub', name, '--config', config, '--bootstrap', bootstrap, '--http', http])
    await sub.waitForLine('stderr', /subscribed/)

    expect(await pub(1)).to.include({ code: 0 })

    expect(await sub.waitForLine('stderr', /withheld/)).to.include(`the suspect is the root ${root.id}`)
    expect(await sub.waitForLine('stdout', /./)).to.equal('{"n":1}')
    const metrics = await (await fetch(`http://${http}/metrics`)).text()
    expect(metrics)
      .to.match(/^siftcast_audit_recovered_total 1$/m)
      .and.match(/^siftcast_audit_suspicions_total 1$/m)
    expect(plain.events).to.eql([])
  })

  it('delivers under a root of the first release, and says that it cannot be audited', async () => {
    const [current] = await net.grow(2)
    const old = await startOld({ listen: [ANY_PORT], bootstrap: current.addresses() })
    await until(() => net.peers.every((peer) => peer.status().links.filter(({ full }) => full).length === 2))
    const auditor = await net.light({ audit: true, bootstrap: [old.address] })
    const { warnings } = watch(auditor)
    const domain = await auditor.domain(defineSchema({ name: domainUnder(old, net.peers, auditor), replicas: 3 }))
    const own = collect(await domain.subscribe(''))

    await domain.publish({ n: 1 })

    expect(await own.numbers(1)).to.eql([1])
    expect(warnings.map(({ kind, message }) => `${kind}: ${message}`)).to.eql([
      `audit: ${old.id} holds events of ${domain.name}, and its release cannot be audited; upgrade it`,
    ])
    expect((await old.call('status')).violations).to.eql([])
  })
})
