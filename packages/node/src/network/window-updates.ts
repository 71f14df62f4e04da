import type { Stream } from '@libp2p/interface'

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
