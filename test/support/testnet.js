import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { connect, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createKeyFile, launchPeer } from '../../packages/node/dist/internal.js'

export const ANY_PORT = '127.0.0.1:0'
const POLL_MS = 5
/** Long enough for a machine under load. Nothing waits this long when all is well. */
const PATIENCE_MS = 45_000

/** Resolves with the first truthy result of `condition`. */
export async function until(condition, what = String(condition), { pollMs = POLL_MS, patienceMs = PATIENCE_MS } = {}) {
  const deadline = performance.now() + patienceMs
  while (performance.now() < deadline) {
    const result = await condition()
    if (result) return result
    await sleep(pollMs)
  }
  throw new Error(`gave up waiting for ${typeof what === 'function' ? what() : what}`)
}

/** The error that `promise` rejects with. */
export function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error('expected a failure')),
    (error) => error,
  )
}

export const range = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at)

/** The bytes of an identity's key file, the same for the same `seed`. */
export const keyFileOf = (seed) =>
  Buffer.from(`/key/siftcast/identity/1.0.0/\n/base16/\n${Buffer.alloc(32, seed).toString('hex')}\n`)

export const portOf = (address) => Number(/\/tcp\/(\d+)/.exec(address)[1])

/** Reads a subscription in the background. */
export function collect(subscription) {
  const events = []
  let failure
  const ended = (async () => {
    for await (const event of subscription) events.push(event)
  })().catch((error) => (failure = error))
  return {
    events,
    subscription,
    /** Resolves when the loop ends, with its error if it threw. */
    ended,
    /** Waits for at least `count` events, and gives the attribute `n` of all so far. */
    async numbers(count) {
      await until(
        () => failure !== undefined || events.length >= count,
        () => `${count} events, of which ${events.length} came`,
      )
      if (failure !== undefined) throw failure
      return events.map(({ data }) => data.n)
    },
  }
}

/** The `type` of each of a peer's offline and online events, and the `detail` of each warning, as they come. */
export function watch(peer) {
  const seen = { changes: [], warnings: [] }
  for (const type of ['offline', 'online']) peer.addEventListener(type, () => seen.changes.push(type))
  peer.addEventListener('warning', ({ detail }) => seen.warnings.push(detail))
  return seen
}

/** Real peers on loopback, and whatever else a test needs, all gone after `stop`. */
export class Testnet {
  /** The full peers, in the order in which they were started. */
  peers = []
  #running = []
  #cleanUps = []

  /** Listening, and not yet joined. It takes the options of `createPeer`, and the core's `settings`. */
  async launch(options) {
    const peer = await launchPeer({ connectTimeoutMs: PATIENCE_MS, ...options })
    this.#running.push(peer)
    return peer
  }

  /** A full peer that has joined through the first one, or is the first. */
  async full(options) {
    const peer = await this.launch({ listen: [ANY_PORT], bootstrap: this.peers[0]?.addresses(), ...options })
    await peer.ready()
    this.peers.push(peer)
    return peer
  }

  async light(options) {
    const peer = await this.launch({ bootstrap: this.peers[0]?.addresses(), ...options })
    await peer.ready()
    return peer
  }

  /** Adds full peers until there are `count`, and gives them all. */
  async grow(count, options) {
    while (this.peers.length < count) await this.full(options)
    return this.peers
  }

  async folder() {
    const path = await mkdtemp(join(tmpdir(), 'siftcast-test-'))
    this.afterStop(() => rm(path, { recursive: true, force: true }))
    return path
  }

  /** A new key file, as `{ path, id }`. Only an identity has an id. */
  async key(kind) {
    const path = join(await this.folder(), `${kind}.key`)
    return { path, id: await createKeyFile(kind, path) }
  }

  /** A TCP server on loopback, as `{ port, address, sockets }`. */
  async server(onSocket) {
    const sockets = new Set()
    const server = createServer({ noDelay: true }, (socket) => {
      sockets.add(socket)
      socket.on('error', () => undefined).on('close', () => sockets.delete(socket))
      onSocket(socket)
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    this.afterStop(() => {
      for (const socket of sockets) socket.destroy()
      return once(server.close(), 'close')
    })
    const { port } = server.address()
    return { port, address: `127.0.0.1:${port}`, sockets }
  }

  /** An address whose port was free a moment ago. */
  async closedAddress() {
    const server = createServer()
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const { port } = server.address()
    await once(server.close(), 'close')
    return `127.0.0.1:${port}`
  }

  /** A full peer that others reach only through a proxy, as `{ peer, cut, heal }`. `cut` drops all its callers. */
  async behindProxy(options) {
    const listen = await this.closedAddress()
    let isCut = false
    const proxy = await this.server((caller) => {
      if (isCut) return caller.destroy()
      const callee = connect({ host: '127.0.0.1', port: Number(listen.split(':')[1]), noDelay: true })
      callee.on('error', () => undefined).on('close', () => caller.destroy())
      caller.on('close', () => callee.destroy())
      caller.pipe(callee).pipe(caller)
    })
    return {
      peer: await this.full({ listen: [listen], announce: [proxy.address], ...options }),
      cut() {
        isCut = true
        for (const socket of proxy.sockets) socket.destroy()
      },
      heal: () => void (isCut = false),
    }
  }

  afterStop(cleanUp) {
    this.#cleanUps.push(cleanUp)
  }

  /** Stops the peers without draining or handing over, as no one is left to care. */
  async stop() {
    this.peers = []
    await Promise.allSettled(this.#running.splice(0).map((peer) => peer.stop({ signal: AbortSignal.abort() })))
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp()
  }
}

/** A testnet for the tests of one `describe`, emptied after each. */
export function useTestnet() {
  const net = new Testnet()
  afterEach(() => net.stop())
  return net
}
