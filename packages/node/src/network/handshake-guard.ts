import type { ConnectionProtector, MessageStream, StreamMessageEvent } from '@libp2p/interface'
import { raceSignal } from 'race-signal'

/** Every libp2p connection opens with this. */
const GREETING = new TextEncoder().encode('\x13/multistream/1.0.0\n')

/** The first bytes that arrive, which are left in the stream for its next reader. */
function peek(stream: MessageStream): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    const onMessage = ({ data }: StreamMessageEvent): void => {
      stream.removeEventListener('message', onMessage)
      stream.unshift(data)
      resolve(data.subarray(0, Math.min(GREETING.length, data.byteLength)))
    }
    stream.addEventListener('message', onMessage)
    stream.addEventListener('close', () => reject(new Error('the connection closed before its handshake')))
  })
}

/**
 * With a wrong or missing network key, each side reads noise as a length, and may wait for that many bytes until it
 * times out. This turns such a caller away at once, so that it can name the cause.
 */
export function guardHandshake(networkProtector: ConnectionProtector | undefined): ConnectionProtector {
  return {
    async protect(connection, options) {
      const stream = (await networkProtector?.protect(connection, options)) ?? connection
      if (connection.direction === 'outbound') return stream
      const first = await raceSignal(peek(stream), options?.signal)
      if (first.every((byte, at) => byte === GREETING[at])) return stream
      throw new Error('the caller has another network key, or does not speak libp2p')
    },
  }
}
