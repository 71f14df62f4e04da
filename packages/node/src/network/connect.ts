import { setMaxListeners, type Connection } from '@libp2p/interface'
import { peerIdFromString } from '@libp2p/peer-id'
import type { Multiaddr } from '@multiformats/multiaddr'
import { isDnsaddr, isRelayed, peerOf, withoutPeer } from '../base/addresses.js'
import { resolvesWithin } from '../base/waiting.js'
import type { SiftcastComponents } from './components.js'
import { dnsaddrResolver } from './dnsaddr.js'

/** How long an address has before the next is tried beside it. The figure is from RFC 8305. */
const HEAD_START_MS = 250

/** Why an address gave no link. */
export type DialFault =
  | 'closedPort'
  | 'otherPeer'
  | 'otherProtocol'
  | 'self'
  /** The port is open, and the other side broke off the handshake, as it does over a network key. */
  | 'handshake'
  /** A `wss` address showed a certificate that this machine does not trust for it. */
  | 'certificate'
  | 'unknownHost'
  | 'unsupported'
  | 'silent'

export type Connected = { connection: Connection } | { faults: DialFault[] }

type Dialling = Pick<SiftcastComponents, 'peerId' | 'connectionGater' | 'transportManager'>

/** The error of the socket, which a WebSocket wraps in an event. */
function socketError(error: unknown): unknown {
  return typeof error === 'object' && error !== null && 'error' in error ? error.error : error
}

export function faultOfError(thrown: unknown): DialFault {
  const error = socketError(thrown)
  if (!(error instanceof Error)) return 'silent'
  switch (error.name) {
    case 'InvalidPeerIdError':
      return 'self'
    case 'UnexpectedPeerError':
      return 'otherPeer'
    case 'UnsupportedProtocolError':
      return 'otherProtocol'
    case 'TransportUnavailableError':
    case 'UsageError':
      return 'unsupported'
    case 'EncryptionFailedError':
    case 'UnexpectedEOFError':
    case 'StreamResetError':
      return 'handshake'
  }
  const code = 'code' in error ? error.code : undefined
  if (code === 'ECONNREFUSED') return 'closedPort'
  if (typeof code === 'string' && /CERT|^UNABLE_TO_VERIFY_/.test(code)) return 'certificate'
  if (code === 'ECONNRESET' || code === 'EPIPE') return 'handshake'
  return code === 'ENOTFOUND' || code === 'ENODATA' || code === 'EAI_AGAIN' ? 'unknownHost' : 'silent'
}

/** The list may name this peer among others, and a failed lookup says nothing about any of them. */
async function connectListed(
  node: Dialling,
  name: Multiaddr,
  peer: string | undefined,
  signal: AbortSignal,
): Promise<Connection | DialFault> {
  let listed: Multiaddr[]
  try {
    listed = (await dnsaddrResolver.resolve(name, { signal })).filter((address) => !isRelayed(address))
  } catch (error) {
    return faultOfError(error) === 'unsupported' ? 'unsupported' : 'unknownHost'
  }
  const others = listed.filter((address) => peerOf(address) !== node.peerId.toString())
  if (others.length === 0) return listed.length === 0 ? 'unsupported' : 'self'
  const connected = await connect(node, others, peer, signal)
  if ('connection' in connected) return connected.connection
  const faults = connected.faults.filter((fault) => fault !== 'self')
  return faults.includes('silent') ? 'silent' : (faults[0] ?? 'self')
}

async function connectAt(
  node: Dialling,
  address: Multiaddr,
  peer: string | undefined,
  signal: AbortSignal,
): Promise<Connection | DialFault> {
  try {
    if (isDnsaddr(address)) return await connectListed(node, address, peer, signal)
    // Over plain TCP the id is checked here, because the handshake's error would not tell another peer from a fault.
    const bare = withoutPeer(address)
    const plain = bare.getComponents().every(({ name }) => /^(ip[46]|dns[46]?|tcp|tls|wss?)$/.test(name))
    const target = plain || peer === undefined ? bare : bare.encapsulate(`/p2p/${peer}`)
    if (await node.connectionGater.denyDialMultiaddr?.(target)) return 'unsupported'
    const connection = await node.transportManager.dial(target, { signal })
    if (peer === undefined || connection.remotePeer.toString() === peer) return connection
    connection.abort(new Error('another peer answered'))
    return 'otherPeer'
  } catch (error) {
    if (signal.aborted) return 'silent'
    const fault = faultOfError(error)
    // What a relay does or says proves nothing about the peer behind it.
    if (isRelayed(address) && fault !== 'unsupported') return 'silent'
    return fault === 'self' && peer !== undefined ? 'otherPeer' : fault
  }
}

/**
 * Opens a new connection at whichever address answers first. It goes past libp2p's dial queue, which would hand back
 * another caller's connection, and lets one silent address use up the time of the others.
 */
export async function connect(
  node: Dialling,
  addresses: readonly Multiaddr[],
  peer: string | undefined,
  signal: AbortSignal,
): Promise<Connected> {
  if (peer === node.peerId.toString()) return { faults: ['self'] }
  if (peer !== undefined && (await node.connectionGater.denyDialPeer?.(peerIdFromString(peer)))) {
    return { faults: ['unsupported'] }
  }
  const faults: DialFault[] = []
  const winners: Connection[] = []
  const attempts = new Map<AbortController, Promise<void>>()
  const abortPending = (): void => attempts.forEach((_, attempt) => attempt.abort())
  signal.addEventListener('abort', abortPending)

  for (const address of addresses) {
    if (winners.length > 0 || signal.aborted) break
    const attempt = new AbortController()
    setMaxListeners(Infinity, attempt.signal)
    const settled = connectAt(node, address, peer, attempt.signal).then((result) => {
      attempts.delete(attempt)
      if (typeof result === 'string') faults.push(result)
      else if (winners.push(result) === 1) abortPending()
    })
    attempts.set(attempt, settled)
    await resolvesWithin(settled, HEAD_START_MS)
  }
  await Promise.all(attempts.values())
  signal.removeEventListener('abort', abortPending)

  const [connection, ...spares] = winners
  for (const spare of spares) spare.abort(new Error('another address answered first'))
  if (connection !== undefined) return { connection }
  return { faults: faults.length === 0 || signal.aborted ? [...faults, 'silent'] : faults }
}

/** The cause and the remedy. */
export function describeFault(fault: DialFault, address: string): string {
  switch (fault) {
    case 'closedPort':
      return `nothing listens at ${address}; start a peer there, or give another bootstrap address`
    case 'otherPeer':
      return `the peer at ${address} has another id; leave out the /p2p/ part, or give its new address`
    case 'otherProtocol':
      return `the libp2p node at ${address} does not run siftcast; give another bootstrap address`
    case 'self':
      return `${address} is this peer itself; give another bootstrap address`
    case 'handshake':
      return `${address} broke off the handshake; the likely cause is a wrong or missing network key`
    case 'certificate':
      return `the certificate of ${address} is expired, for another name, or not trusted; NODE_EXTRA_CA_CERTS adds an authority`
    case 'unknownHost':
      return `the host name in ${address} is not known; check its spelling`
    case 'unsupported':
      return `${address} cannot be dialled from here; give a TCP address or, in a browser, a /ws one, as in ws://127.0.0.1:4711`
    case 'silent':
      return `${address} does not answer; check the address, any firewall and the network key`
  }
}
