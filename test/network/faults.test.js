import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect } from 'chai'
import { NotAcknowledgedError, QueueFullError } from 'siftcast'
import { collect, failureOf, range, until, useTestnet, watch } from '../support/testnet.js'

const program = (name) => fileURLToPath(new URL(`programs/${name}.js`, import.meta.url))

describe('faults on real peers', () => {
  const net = useTestnet()

  it('goes offline when its only neighbour is away, and misses nothing once it is back', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    const light = await net.light()
    const { changes } = watch(light)
    const [there, here] = await Promise.all([full.domain('away'), light.domain('away')])
    const reader = collect(await here.subscribe())
    await there.publish({ n: 0 })
    await reader.numbers(1)
    cut()
    await until(() => changes.length === 1)
    await there.publish({ n: 1 })
    const queued = here.publish({ n: 2 })
    heal()
    await queued
    await there.publish({ n: 3 })
    expect(await reader.numbers(4)).to.have.members(range(4))
    expect(changes).to.eql(['offline', 'online'])
  })

  it('resumes when its only neighbour stops and comes back empty', async () => {
    const options = { listen: [await net.closedAddress()], bootstrap: [], identity: (await net.key('identity')).path }
    const full = await net.full(options)
    const light = await net.light()
    const { changes } = watch(light)
    const reader = collect(await (await light.domain('back')).subscribe('', { onGap: () => undefined }))
    await full.stop()
    await until(() => changes.length === 1)
    await (await (await net.full(options)).domain('back')).publish({ n: 1 })
    expect(await reader.numbers(1)).to.eql([1])
    expect(changes).to.eql(['offline', 'online'])
  })

  it('queues a bounded amount while offline, then refuses, and later sends what it queued', async () => {
    const { peer: full, cut, heal } = await net.behindProxy()
    const reader = collect(await (await full.domain('queued')).subscribe())
    const light = await net.light({ limits: { maxOfflineBytes: 100_000 } })
    const { changes } = watch(light)
    const domain = await light.domain('queued')
    cut()
    await until(() => changes.length === 1)
    const outcomes = Promise.allSettled(range(300).map((n) => domain.publish({ n, text: 'x'.repeat(1000) })))
    expect(light.status().queuedBytes).to.be.within(100_000, 102_000)
    heal()
    const settled = await outcomes
    const accepted = settled.findIndex(({ status }) => status === 'rejected')
    expect(accepted).to.be.within(80, 100)
    for (const { reason } of settled.slice(accepted)) expect(reason).to.be.instanceOf(QueueFullError)
    expect(await reader.numbers(accepted)).to.eql(range(accepted))
  })

  it('reports on stop how many events could not be sent', async () => {
    const { cut } = await net.behindProxy()
    const light = await net.light({ limits: { drainTimeoutMs: 200 } })
    const domain = await light.domain('unsent')
    await domain.publish({ n: 0 })
    cut()
    for (const n of range(999)) void domain.publish({ n })
    const last = failureOf(domain.publish({ n: 999 }))
    const error = await failureOf(light.stop())
    expect(error).to.be.instanceOf(NotAcknowledgedError)
    expect(error.message).to.match(/^1000 events were not acknowledged/)
    expect((await last).code).to.equal('ERR_NOT_ACKNOWLEDGED')
  })

  it('survives the death of a receiver that it waits to drain', async () => {
    const child = spawn(process.execPath, [program('peer'), 'blocked'], { stdio: ['ignore', 'pipe', 'inherit'] })
    const exited = once(child, 'exit')
    net.afterStop(() => (child.kill('SIGKILL'), exited))
    const [address] = await once(createInterface(child.stdout), 'line')
    const sender = await net.full({ bootstrap: [address] })
    const domain = await sender.domain('blocked')
    const reader = collect(await domain.subscribe('n >= 0'))
    // Whichever of the two is the root, events cross the link only once their log has its holder.
    await domain.publish({ n: -1 })
    const sentBefore = sender.status().nodeCounters.bytesSent
    child.kill('SIGSTOP')
    const published = Promise.all(range(30).map((n) => domain.publish({ n }, { payload: new Uint8Array(200_000) })))
    await until(() => sender.status().nodeCounters.bytesSent > sentBefore + 300_000)
    expect(sender.status().queuedBytes).to.be.above(4_000_000)
    child.kill('SIGKILL')
    await published
    expect(await reader.numbers(30)).to.eql(range(30))
  })

  it('lets the process exit after stops during a dial, a join and a repair', async () => {
    const { stdout, stderr } = await promisify(execFile)(process.execPath, [program('stop-midway')], {
      timeout: 50_000,
    })
    expect({ stdout, stderr }).to.eql({ stdout: 'AbortError\nstopped\n', stderr: '' })
  })
})
