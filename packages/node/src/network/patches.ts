// The only code that reaches into libp2p's libraries, which have no options for these two. package.json therefore pins yamux,
// Noise and TCP, and patches.test.js fails when their internals move.
import type { ConnectionProtector, Stream } from '@libp2p/interface'

/** A sixteenth of the smallest window that yamux allows. */
const MIN_UPDATE_BYTES = 16 * 1024

interface Window {
  recvWindow: number
  recvWindowCapacity: number
  sendWindowUpdate: () => void
}

/**
 * yamux answers every frame with a window update, which doubles the packets of a quiet link and wakes the sender for
 * nothing. This holds updates back until they are worth it. A stream of any other make stays as it is.
 */
export function holdBackWindowUpdates(stream: Stream & Partial<Window>): void {
  const send = stream.sendWindowUpdate?.bind(stream)
  if (send === undefined) return
  stream.sendWindowUpdate = () => {
    const { recvWindow = Infinity, recvWindowCapacity = 0 } = stream
    if (recvWindow - recvWindowCapacity >= MIN_UPDATE_BYTES) send()
  }
}

/**
 * Noise hands the transport each message in pieces (its length, text and tag), and TCP writes them one by one. Each
 * piece is then a system call and a packet, and wakes the receiver. This joins them first.
 */
export function withWholeWrites(protector: ConnectionProtector): ConnectionProtector {
  return {
    async protect(connection, options) {
      const send = connection.send.bind(connection)
      connection.send = (data) => send(data.subarray())
      return protector.protect(connection, options)
    },
  }
}
