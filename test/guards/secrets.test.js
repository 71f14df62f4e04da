import { expect } from 'chai'
import { randomBytes } from 'node:crypto'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { defineSchema } from 'siftcast'
import { runCli, startCli, stopAllClis } from '../support/cli.js'
import { collect, until, useTestnet } from '../support/testnet.js'
import { cellAt, joinOf, wantOf } from './mocks/author.js'
import { MockPeer } from './mocks/mock-peer.js'

async function allBytesIn(folder) {
  const files = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile())
  return Buffer.concat(await Promise.all(files.map(({ parentPath, name }) => readFile(join(parentPath, name)))))
}

describe('keys and secrets', () => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('two pubs share one identity at once, and a third with another is refused with the reason', async () => {
    const [peer, key] = [await net.full(), await net.key('identity')]
    const name = `news@${key.id}`
    const reader = collect(await (await peer.domain(name)).subscribe())
    const pub = ['pub', name, '--bootstrap', peer.addresses()[0]]
    const owners = [0, 1].map(() => startCli([...pub, '--identity', key.path]))
    const stranger = runCli([...pub, 'n=7'])

    owners.forEach(({ child }, n) => child.stdin.write(`{"n":${n}}\n`))
    await reader.numbers(2)
    const refusal = await stranger
    owners.forEach(({ child }, n) => child.stdin.end(`{"n":${2 + n}}\n`))
    const results = await Promise.all(owners.map(({ exited }) => exited))

    expect(results.map(({ code }) => code)).to.eql([0, 0])
    expect(await reader.numbers(4)).to.have.members([0, 1, 2, 3])
    expect(reader.events.map(({ publisher }) => publisher)).to.eql(Array(4).fill(key.id))
    expect(refusal.code).to.equal(1)
    expect(refusal.stderr).to.include(`is not among the publishers of ${name}; its owner can add it`)
  })

  it('holders, their disks and other subscribers get an encrypted payload, and status shows no key', async () => {
    const [identity, payloadKey] = [await net.key('identity'), await net.key('payload')]
    const folders = [await net.folder(), await net.folder()]
    for (const dataDir of folders) await net.full({ dataDir })
    const [secret, control] = [randomBytes(32), randomBytes(32)]
    const schema = defineSchema({ name: 'sealed', history: { age: '1h' } })
    const peer = await net.light({ identity: identity.path })
    const sealed = await peer.domain(schema, { payloadKey: payloadKey.path })
    const reader = collect(await sealed.subscribe())
    const spy = await MockPeer.dial(net, net.peers[0].addresses()[0])
    spy.send(...[0, 1, 2, 3, 4, 5, 6, 7].map((number) => joinOf(cellAt('sealed', 'home', number), [wantOf('')])))
    const heard = (wanted) => spy.received.filter(({ type }) => type === wanted)
    await until(() => new Set(heard('joined').map(({ cell }) => cell.id)).size === 8)

    await sealed.publish({ n: 0 }, { payload: secret })
    await reader.numbers(1)
    expect(Buffer.from(reader.events[0].payload)).to.eql(secret)
    // A payload with no key shows that each search below would find one.
    await (await net.peers[0].domain('sealed')).publish({ n: 1 }, { payload: control })
    const forwarded = () => heard('span').flatMap(({ span }) => span.entries.map(({ batch }) => batch.bytes))
    await until(() => forwarded().length === 2)
    for (const bytes of [Buffer.concat(forwarded()), ...(await Promise.all(folders.map(allBytesIn)))]) {
      const found = ['{"n":0}', control, secret].map((part) => bytes.includes(part))
      expect(found).to.eql([true, true, false])
    }

    const status = JSON.stringify([peer, ...net.peers].map((each) => each.status()))
    for (const { path } of [identity, payloadKey]) {
      expect(status).to.not.include((await readFile(path, 'utf8')).trim().split(/\s/).at(-1))
    }
  })
})
