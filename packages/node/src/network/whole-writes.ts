import type { ConnectionProtector } from '@libp2p/interface'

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
