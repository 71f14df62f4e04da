import { expect } from 'chai'
import { execFileSync } from 'node:child_process'
import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { flushLine } from '../../../packages/node/dist/cli/network/flush-line.js'
import { runCli, stopAllClis } from '../../support/cli.js'
import { range, useTestnet } from '../../support/testnet.js'
import { crashOutbox } from './outbox-crashes.js'
import { eventsOf, ndjson, startNode, startSub } from './processes.js'

describe('pub --outbox and flush', () => {
  const net = useTestnet()
  let env
  beforeEach(async () => (env = { XDG_STATE_HOME: await net.folder(), SIFTCAST_BOOTSTRAP: await net.closedAddress() }))
  afterEach(stopAllClis)
  const run = (args, input = '') => runCli(args, { env, input })

  it("keep events in the user's own directory until there is a network, and report a refusal once", async () => {
    expect(await run(['flush'])).to.include({ code: 0, stderr: 'flushed 0 events\n' })
    const pub = await run(['pub', 'quakes', '--outbox'], ndjson([1, 11, 3].map((mag) => ({ id: 'q', mag }))))
    expect(pub.code).to.equal(0)
    expect(pub.stderr).to.match(/^queued 3 events.*\nnote: the outbox keeps 3 events for quakes;.*\n$/)
    expect((await run(['flush', '--connect-timeout', '50ms'])).code).to.equal(3)

    env.SIFTCAST_BOOTSTRAP = (await startNode('--schema', 'examples/quakes.yaml')).address
    const sub = await startSub(['quakes', '--count', '3'], { env })
    const flush = await run(['flush'])
    expect(flush.code).to.equal(1)
    expect(flush.stderr).to.match(/^flushed 2 events, and set 1 aside\nerror: 1 event for quakes set aside: .*mag.*\n$/)
    const later = await run(['flush'])
    expect(later.code).to.equal(0)
    expect(later.stderr).to.match(/^flushed 0 events\nnote: 1 event set aside earlier, still in .*refused\n$/)

    // With a network, its schema types the event, and it goes at once.
    expect(await run(['pub', 'quakes', 'id=7', 'mag=4', '--outbox'])).to.include({ code: 0, stderr: '' })
    expect(eventsOf((await sub.exited).stdout).map(({ id, mag }) => id + mag)).to.eql(['q1', 'q3', '74'])
  })

  it('keep events while the clock is wrong, and send them once it is set', async () => {
    await run(['pub', 'd', 'n=1', '--history', '1h', '--outbox'])
    env.SIFTCAST_BOOTSTRAP = (await net.full()).addresses()[0]
    const NODE_OPTIONS = '--import=data:text/javascript,const{now}=Date;Date.now=()=>now()-864e5'
    const early = await runCli(['flush'], { env: { ...env, NODE_OPTIONS } })
    expect(early.code).to.equal(3)
    expect(early.stderr).to.match(/^error: the publisher's clock .*; the outbox keeps 1 event$/m)
    expect(await run(['flush'])).to.include({ code: 0, stderr: 'flushed 1 event\n' })
  })

  it("leave other domains' events in the user's own directory, and tell of older ones and of no audience", async () => {
    await run(['pub', 'office', '--outbox'], ndjson([{ n: 1 }, { n: 2 }]))
    await run(['pub', 'scratch', 'n=0', '--outbox'])
    env.SIFTCAST_BOOTSTRAP = (await net.full()).addresses()[0]
    const nobody = (domain) => `note: ${domain} has no subscribers and no history, so these events reach nobody\n`
    expect(await run(['pub', 'scratch', 'n=1', '--outbox'])).to.include({
      code: 0,
      stderr: `${nobody('scratch')}note: also sent 1 older event from the outbox\n`,
    })
    expect(await run(['flush'])).to.include({ code: 0, stderr: `${nobody('office')}flushed 2 events\n` })
  })

  it('advise a flush with the same flags, which a shell reads back as they were', async () => {
    const flags = [
      ...['--bootstrap', env.SIFTCAST_BOOTSTRAP, '--data-dir', join(await net.folder(), `it's "$HOME" *`)],
      ...['--identity', (await net.key('identity')).path, '--network-key', (await net.key('network')).path],
    ]
    const [, line] = /run: (.*)\n$/.exec((await run(['pub', 'd', 'n=1', '--outbox', ...flags])).stderr)
    const words = execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' })
    expect(words.trimEnd().split('\n')).to.eql(['siftcast', 'flush', ...flags])
    expect(flushLine({ discover: true })).to.equal('siftcast flush --discover')
  })

  it('do not flush to a network of their own', async () => {
    await run(['pub', 'd', 'n=1', '--outbox'])
    env.SIFTCAST_LISTEN = env.SIFTCAST_BOOTSTRAP
    const flush = await run(['flush', '--connect-timeout', '1s'])
    expect([flush.code, flush.stderr]).to.match(/^3,error: no network/)
    expect((await run(['flush', '--listen', env.SIFTCAST_LISTEN])).code).to.equal(2)
  })

  it('run at once and beside a node on the same directory', async () => {
    const dataDir = ['--data-dir', await net.folder()]
    const node = await startNode(...dataDir)
    const sub = await startSub(['d', '--count', '600', '--bootstrap', node.address])
    const inputOf = (writer) => ndjson(range(200).map((n) => ({ writer, n })))
    // The first has no network, so its events go through the others.
    const networks = [[], ['--bootstrap', node.address], ['--bootstrap', node.address]]
    const pubs = networks.map((flags, writer) => run(['pub', 'd', '--outbox', ...dataDir, ...flags], inputOf(writer)))
    expect((await Promise.all(pubs)).map(({ code }) => code)).to.eql([0, 0, 0])
    const events = eventsOf((await sub.exited).stdout)
    for (const writer of range(3))
      expect(ndjson(events.filter((each) => each.writer === writer))).to.equal(inputOf(writer))
  })

  it('say what waits for another identity, and when the outbox is full', async () => {
    const identity = await net.key('identity')
    const pub = () => run(['pub', 'd', 'n=1', '--outbox', '--identity', identity.path])
    await pub()
    const flush = await run(['flush'])
    expect(flush.code).to.equal(2)
    expect(flush.stderr).to.match(/error: not sent: 1 event in .*--identity/)

    // A file's name says its size, so this one stands for a gibibyte of events.
    const folder = join(env.XDG_STATE_HOME, 'siftcast', 'outbox', identity.id)
    writeFileSync(join(folder, readdirSync(folder)[0].replace(/\d+(?=-\w+\.waiting)/, 2 ** 30)), '')
    const full = await pub()
    expect(full.code).to.equal(3)
    expect(full.stderr).to.match(/error: the outbox is full at its limit of 1 ?GiB/)
  })

  it('lose and repeat nothing when they are killed at any moment', () => crashOutbox(net, { rounds: 1 }))
})
