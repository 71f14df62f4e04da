import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startCli } from '../../support/cli.js'

export const ANY_PORT = '127.0.0.1:0'

/** The address that a listener offers for pasting, once it is ready. */
export async function addressOf(listener) {
  return /--bootstrap (\S+)/.exec(await listener.waitForLine('stderr', /^ready/))[1]
}

/** A ready `siftcast node` on a free port, with its `address`. */
export async function startNode(...args) {
  const node = startCli(['node', '--listen', ANY_PORT, ...args])
  return Object.assign(node, { address: await addressOf(node) })
}

/** Ready nodes. The first is the bootstrap peer of the others. */
export async function startNetwork(size, flagsOf = () => []) {
  const first = await startNode(...flagsOf(0))
  const others = Array.from({ length: size - 1 }, (_, at) =>
    startNode('--bootstrap', first.address, ...flagsOf(at + 1)),
  )
  return [first, ...(await Promise.all(others))]
}

/** A `siftcast sub` that has said "subscribed". */
export async function startSub(args, options) {
  const sub = startCli(['sub', ...args], options)
  await sub.waitForLine('stderr', /^subscribed/)
  return sub
}

/** A loopback server that accepts connections and says nothing. */
export async function occupyPort() {
  const server = createServer((socket) => socket.on('error', () => undefined).resume()).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { server, address: `127.0.0.1:${server.address().port}` }
}

export const ndjson = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('')

export const eventsOf = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

/** A folder for one run's files. */
export class Scratch {
  root = mkdtempSync(join(tmpdir(), 'siftcast-'))

  path(name) {
    return join(this.root, name)
  }

  write(name, content) {
    writeFileSync(this.path(name), content)
    return this.path(name)
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true })
  }
}
