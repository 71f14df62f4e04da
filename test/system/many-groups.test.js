import { expect } from 'chai'
import { Client, dropAllClients, startNode } from '../mqtt/client.js'
import { stopAllClis } from '../support/cli.js'
import { range } from '../support/testnet.js'

const MESSAGES = 200

describe('many groups at a root whose heap is capped at 256 MiB', () => {
  afterEach(() => {
    dropAllClients()
    return stopAllClis()
  })

  it('keep what they read ahead for stalled members outside the heap, and give it when those read on', async () => {
    const node = await startNode([], { env: { NODE_OPTIONS: '--max-old-space-size=256' } })
    const members = await Promise.all(range(100).map(() => Client.connect(node.url)))
    await Promise.all(members.map((member, at) => member.subscribe(`$share/g${at}/#`)))
    for (const { socket } of members) socket.pause()
    const sender = await Client.connect(node.url)
    const payload = JSON.stringify('x'.repeat(100_000))
    await Promise.all(range(MESSAGES).map((n) => sender.publish(`load/${n}`, payload)))
    for (const member of [members[0], members.at(-1)]) {
      member.socket.resume()
      const topics = new Set()
      while (topics.size < MESSAGES) topics.add((await member.next('publish')).topic)
    }
    expect(node.stderr).to.not.include('warning')
  })
})
