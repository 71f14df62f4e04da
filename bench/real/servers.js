// The brokers, on loopback.
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { start } from '../processes.js'

const HOST = '127.0.0.1'
const START_TIMEOUT_MS = 30_000

const ARGUMENTS = {
  'nats-server': (port, folder) => ['--addr', HOST, '--port', String(port), '--jetstream', '--store_dir', folder],
  mosquitto(port, folder) {
    const file = join(folder, 'mosquitto.conf')
    const unbounded = ['max_queued_messages 0', 'max_inflight_messages 1024']
    const lines = [`listener ${port} ${HOST}`, 'allow_anonymous true', 'set_tcp_nodelay true', ...unbounded]
    writeFileSync(file, `${lines.join('\n')}\n`)
    return ['-c', file]
  },
}

/** Debian puts both in /usr/sbin, which is not on a user's path. */
export function findServer(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path))
}

export async function startServer(name, folder) {
  const port = await freePort()
  const { stop } = start(findServer(name), ARGUMENTS[name](port, folder), { stdio: 'ignore' })
  const deadlineMs = performance.now() + START_TIMEOUT_MS
  while (!(await accepts(port))) {
    if (performance.now() > deadlineMs) throw new Error(`${name} did not start`)
    await sleep(10)
  }
  return { address: `${HOST}:${port}`, stop }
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
