// A TCP proxy on loopback that stands for a narrow, long link. A process of its own runs it, so that it keeps time.
import { once } from 'node:events'
import { connect, createServer } from 'node:net'

const PACKET_BYTES = 8 * 1024
/** Like the buffers of sockets and routers, it takes in seconds of data before it pushes back. */
const BUFFER_MS = 4000

const carried = { up: 0, down: 0 }

export const bytesCarried = (name) => carried[name]

/** One direction, which all connections share. */
function direction(name, { bytesPerSecond, delayMs }) {
  let busyUntilMs = 0
  return (from, to) => {
    const packets = []
    const deliver = () => {
      while (packets[0]?.dueMs <= performance.now()) {
        const { bytes } = packets.shift()
        carried[name] += bytes.length
        to.write(bytes)
      }
      if (packets.length === 0 || busyUntilMs - performance.now() < BUFFER_MS) from.resume()
      if (packets.length > 0) setTimeout(deliver, packets[0].dueMs - performance.now())
    }
    from.on('data', (chunk) => {
      if (packets.length === 0) setTimeout(deliver, delayMs)
      for (let at = 0; at < chunk.length; at += PACKET_BYTES) {
        const bytes = chunk.subarray(at, at + PACKET_BYTES)
        busyUntilMs = Math.max(busyUntilMs, performance.now()) + (1000 * bytes.length) / bytesPerSecond
        packets.push({ bytes, dueMs: busyUntilMs + delayMs })
      }
      if (busyUntilMs - performance.now() >= BUFFER_MS) from.pause()
    })
    from.on('error', () => undefined).on('close', () => to.destroy())
  }
}

/** Gives the address at which it leads to `port`. `link` has each direction's `bytesPerSecond` and `delayMs`. */
export async function start(port, link) {
  const [up, down] = [direction('up', link), direction('down', link)]
  const server = createServer({ noDelay: true }, (caller) => {
    const callee = connect({ host: '127.0.0.1', port, noDelay: true })
    up(caller, callee)
    down(callee, caller)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return `127.0.0.1:${server.address().port}`
}
