// The brokers, on loopback.
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BIN } from '../../test/support/cli.js'
import { start } from '../processes.js'
import { peakBytesOf } from './resident.js'

const HOST = '127.0.0.1'
const START_TIMEOUT_MS = 30_000

/** That of a server which takes leaf nodes. */
export const JETSTREAM_DOMAIN = 'hub'

const ARGUMENTS = {
  'nats-server'(port, folder, { leafPort, hub }) {
    const file = join(folder, 'nats.conf')
    const domain = hub ? 'domain: leaf' : leafPort ? `domain: ${JETSTREAM_DOMAIN}` : ''
    const lines = [`listen: "${HOST}:${port}"`, `jetstream { store_dir: ${JSON.stringify(folder)}\n${domain} }`]
    if (leafPort) lines.push(`leafnodes { listen: "${HOST}:${leafPort}" }`)
    if (hub) lines.push(`leafnodes { remotes: [{ url: "nats-leaf://${HOST}:${hub.leafPort}" }] }`)
    writeFileSync(file, `${lines.join('\n')}\n`)
    return ['-c', file]
  },
  siftcast: (port) => [BIN, 'node', '--listen', `${HOST}:0`, '--mqtt', `${HOST}:${port}`],
  'valkey-server': (port, folder) => [
    ...['--bind', HOST, '--port', `${port}`, '--dir', folder, '--save', ''],
    ...['--appendonly', 'yes', '--appendfsync', 'always'],
  ],
  mosquitto(port, folder) {
    const file = join(folder, 'mosquitto.conf')
    const unbounded = ['max_queued_messages 0', 'max_inflight_messages 1024']
    const lines = [`listener ${port} ${HOST}`, 'allow_anonymous true', 'set_tcp_nodelay true', ...unbounded]
    writeFileSync(file, `${lines.join('\n')}\n`)
    return ['-c', file]
  },
}

/** Debian puts some in /usr/sbin, which is not on a user's path. */
export function findServer(name) {
  if (name === 'siftcast') return process.execPath
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path))
}

/** A NATS server that `takesLeaves` can be the `hub` of another. */
export async function startServer(name, folder, { takesLeaves, hub } = {}) {
  const port = await freePort()
  const leafPort = takesLeaves ? await freePort() : undefined
  const args = ARGUMENTS[name](port, folder, { leafPort, hub })
  const { child, exited, stop } = start(findServer(name), args, { stdio: 'ignore' })
  const deadlineMs = performance.now() + START_TIMEOUT_MS
  while (!(await accepts(port))) {
    if (performance.now() > deadlineMs) throw new Error(`${name} did not start`)
    await sleep(2)
  }
  const kill = () => (child.kill('SIGKILL'), exited)
  return { address: `${HOST}:${port}`, leafPort, stop, kill, peakBytes: () => peakBytesOf(child.pid) ?? NaN }
}

async function freePort() {
  const server = createServer()
  await once(server.listen(0, HOST), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

function accepts(port) {
  const socket = connect(port, HOST)
  return new Promise((resolve) => {
    socket.once('connect', () => resolve(true)).once('error', () => resolve(false))
  }).finally(() => socket.destroy())
}
