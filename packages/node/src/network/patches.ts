// The only code that reaches into libp2p's libraries, which have no options for these. package.json therefore pins yamux,
// Noise, TCP, WebSockets and the circuit relay, and patches.test.js fails when their internals move.
import { platform } from '#platform'
import type {
  AbortOptions,
  ConnectionProtector,
  MultiaddrConnection,
  Stream,
  Transport,
  Upgrader,
} from '@libp2p/interface'
import type { Multiaddr } from '@multiformats/multiaddr'
import { multiaddrToUri } from '@multiformats/multiaddr-to-uri'
import { raceSignal } from 'race-signal'
import type { Uint8ArrayList } from 'uint8arraylist'
import { markHandled } from '../base/waiting.js'
import type { AnyWebSocket } from '../platform/platform.js'
import { ReceiveWindow } from './receive-window.js'

/** A sixteenth of the smallest window that yamux allows. */
const MIN_UPDATE_BYTES = 16 * 1024
/** Nearly fills one Noise message. */
const MIN_PIECE_BYTES = 63 * 1024
const PIECES_PER_WINDOW = 4

interface Sender {
  sendWindowCapacity: number
  /** What it does not take stays in the stream's buffer, and is offered again. */
  sendData: (data: Uint8ArrayList) => unknown
}

interface Window {
  recvWindow: number
  recvWindowCapacity: number
  maxStreamWindowSize: number
  /** Negative until the first ping is back. */
  getRTT: () => number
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

/** yamux lets each stream's window grow to 16 MiB, and has only one setting for all of a node's streams. */
export function narrowWindow(stream: Stream & Partial<Window>, bytes: number): void {
  if (stream.maxStreamWindowSize === undefined || stream.recvWindow === undefined) return
  stream.maxStreamWindowSize = Math.min(stream.maxStreamWindowSize, bytes)
  stream.recvWindow = Math.min(stream.recvWindow, bytes)
}

/** A view of `target` in which some members are replaced. */
export function overriding<Target extends object>(target: Target, members: Partial<Target>): Target {
  return new Proxy(target, {
    get(_, name) {
      const value: unknown = Reflect.get(name in members ? members : target, name)
      // A logger is a function with members, which binding would lose.
      return typeof value === 'function' && name !== 'log' ? (value.bind(target) as unknown) : value
    },
  })
}

/**
 * The relay library copies between a circuit's streams with no back-pressure, and keeps all that the caller sends for as
 * long as the circuit lasts. It gets this view of a stream, which goes deaf once the handshake has stopped listening.
 * `isHandedOver` says that the library has gone on to copy, so the circuit stands.
 */
export function forHandshakeOnly(stream: Stream): { stream: Stream; isHandedOver: () => boolean } {
  let stage: 'handshake' | 'unwrapped' | 'copying' = 'handshake'
  const view = overriding(stream, {
    removeEventListener(...args: Parameters<Stream['removeEventListener']>) {
      if (args[0] === 'message') stage = 'unwrapped'
      stream.removeEventListener(...args)
    },
    addEventListener(...args: Parameters<Stream['addEventListener']>) {
      if (stage === 'handshake') stream.addEventListener(...args)
      else stage = 'copying'
    },
  })
  return { stream: view, isHandedOver: () => stage === 'copying' }
}

/** yamux doubles a window whenever data comes without a pause, so it grants 16 MiB on the narrowest of links too. */
export function boundReceiveWindow(stream: Stream & Partial<Window>): void {
  const send = stream.sendWindowUpdate?.bind(stream)
  if (send === undefined) return
  const window = new ReceiveWindow()
  stream.addEventListener('message', ({ data }) => window.onReceived(data.byteLength, performance.now()))
  stream.sendWindowUpdate = () => {
    const roundTripMs = stream.getRTT?.() ?? -1
    if (roundTripMs >= 0) window.onRoundTrip(roundTripMs)
    stream.maxStreamWindowSize = window.size
    stream.recvWindow = Math.min(stream.recvWindow ?? Infinity, window.size)
    send()
  }
}

/**
 * yamux sends all that the window allows as one frame, which is confirmed only once it is whole. With a small window,
 * the link would then stand idle for a round trip after each. This cuts the window into several frames.
 */
export function sendInPieces(stream: Stream & Partial<Sender>): void {
  const send = stream.sendData?.bind(stream)
  if (send === undefined) return
  stream.sendData = (data) => {
    const bytes = Math.max(MIN_PIECE_BYTES, Math.floor((stream.sendWindowCapacity ?? Infinity) / PIECES_PER_WINDOW))
    return send(data.byteLength > bytes ? data.sublist(0, bytes) : data)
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

function hangUp(socket: AnyWebSocket): void {
  if (socket.terminate === undefined) socket.close()
  else socket.terminate()
}

async function openWebSocket(address: Multiaddr, { signal }: AbortOptions): Promise<AnyWebSocket> {
  const socket = await platform.openWebSocket(multiaddrToUri(address))
  socket.binaryType = 'arraybuffer'
  const opened = new Promise((resolve, reject) => {
    socket.addEventListener('open', resolve)
    socket.addEventListener('error', reject)
  })
  markHandled(opened)
  try {
    await raceSignal(opened, signal)
    return socket
  } catch (error) {
    hangUp(socket)
    throw error
  }
}

async function upgradeOrHangUp<Result>(
  connection: MultiaddrConnection & { websocket?: AnyWebSocket },
  upgrade: () => Promise<Result>,
): Promise<Result> {
  const { websocket } = connection
  if (websocket === undefined) return upgrade()
  // A `close` event follows.
  websocket.addEventListener('error', () => undefined)
  connection.addEventListener('close', ({ error }) => {
    if (error !== undefined) hangUp(websocket)
  })
  return upgrade().catch((error: unknown) => {
    hangUp(websocket)
    throw error
  })
}

/**
 * The WebSocket transport leaves the socket open when a dial is given up, a handshake fails or a connection is aborted.
 * Nor does it listen for a socket's errors, each of which then ends a Node.js process.
 */
export function withTidySockets(transport: Transport): Transport {
  const tidy = (upgrader: Upgrader): Upgrader =>
    overriding(upgrader, {
      upgradeInbound: (connection, options) =>
        upgradeOrHangUp(connection, () => upgrader.upgradeInbound(connection, options)),
      upgradeOutbound: (connection, options) =>
        upgradeOrHangUp(connection, () => upgrader.upgradeOutbound(connection, options)),
    })
  const [dial, createListener] = [transport.dial.bind(transport), transport.createListener.bind(transport)]
  transport.dial = (address, options) => dial(address, { ...options, upgrader: tidy(options.upgrader) })
  transport.createListener = (options) => createListener({ ...options, upgrader: tidy(options.upgrader) })
  return Object.assign(transport, { _connect: openWebSocket })
}
