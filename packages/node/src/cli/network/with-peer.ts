import delay from 'delay'
import type { Schema } from '@siftcast/schema'
import type { LaunchedPeer, LaunchOptions, OutboxOptions, TlsCredentials } from '../../api/internal.js'
import type { Warning } from '../../api/peer.js'
import { codeOf } from '../../base/input-errors.js'
import { noteNoAudience, printPeerWarning, printStatus } from '../status-lines.js'
import { writableUserDirectory } from '../user-directory.js'
import { interruptible, type InterruptionOptions } from './interruption.js'
import { DEFAULT_ADDRESS, type NetworkFlags } from './network-options.js'
import { printReady } from './ready-line.js'
import { upgradeProgress } from './upgrade-progress.js'

const LINGER_MS = 3000
const LINGER_CHECK_MS = 50

export interface PeerCommand extends InterruptionOptions {
  /** Called when the peer listens, before it has joined. */
  readonly onLaunched?: (peer: LaunchedPeer, tls: TlsCredentials | undefined) => Promise<void>
  /** Announced before the peer says that it is ready. */
  readonly schema?: Schema | undefined
  /** It has this user's data directory by default, and its work begins without a wait for the network. */
  readonly usesOutbox?: boolean | undefined
  readonly outbox?: OutboxOptions | undefined
  /** It keeps a position in this user's data directory by default. */
  readonly isDurable?: boolean | undefined
  readonly waitForNetwork?: boolean | undefined
  /** A kind of warning that the command reports in another way. */
  readonly omitsWarning?: Warning['kind'] | undefined
  readonly work: (peer: LaunchedPeer, signal: AbortSignal) => Promise<void>
}

/** The flags, with the files of `--tls-cert` and `--tls-key` read and checked. */
type ServingFlags = NetworkFlags & { readonly tls: TlsCredentials | undefined }

/** The life of a command's peer: it starts, joins, works, and leaves in good order however the work ended. */
export function withPeer(flags: NetworkFlags, command: PeerCommand): Promise<void> {
  return interruptible(async (signal) => {
    const { launchPeer } = await import('../../peer/create-peer.js')
    const tls = await (await import('./tls-files.js')).loadTls(flags)
    const peer = await launchPeer({ ...(await launchOptions(flags, command)), tls, signal })
    printPeerEvents(peer, command)
    try {
      await run(peer, { ...flags, tls }, command, signal)
    } catch (error) {
      // The network has had its time to answer, so waiting again while stopping would only repeat the error later.
      const stopping = peer.stop(codeOf(error) === 'ERR_NOT_ACKNOWLEDGED' ? { signal: AbortSignal.abort() } : {})
      await (error === signal.reason ? stopping : Promise.allSettled([stopping]))
      throw error
    }
    await peer.stop()
  }, command)
}

async function run(peer: LaunchedPeer, flags: ServingFlags, command: PeerCommand, signal: AbortSignal): Promise<void> {
  const server = await serve(peer, flags)
  try {
    await command.onLaunched?.(peer, flags.tls)
    if (!command.usesOutbox) await peer.ready({ signal })
    if (command.schema !== undefined) await peer.domain(command.schema, { signal })
    if (flags.listen !== undefined && !command.usesOutbox) printReady(peer)
    await command.work(peer, signal)
    await outstayGuests(peer, signal)
  } finally {
    await server?.close()
  }
}

/** A network's only full peer waits a little before it leaves, as a `pub` may still need an acknowledgement. */
async function outstayGuests(peer: LaunchedPeer, signal: AbortSignal): Promise<void> {
  const deadlineMs = performance.now() + LINGER_MS
  while (!signal.aborted && performance.now() < deadlineMs) {
    const { full, links } = peer.status()
    if (!full || links.length === 0 || links.some((link) => link.full)) return
    await delay(LINGER_CHECK_MS)
  }
}

async function launchOptions(flags: NetworkFlags, command: PeerCommand): Promise<LaunchOptions> {
  const { usesOutbox, isDurable, waitForNetwork } = command
  const { listen, announce, dataDir, identity, networkKey, discover, audit } = flags
  const { readPeerLimits } = await import('./peer-limits.js')
  return {
    listen,
    announce,
    dataDir: dataDir ?? (usesOutbox ? await writableUserDirectory() : undefined),
    onUpgrade: upgradeProgress(dataDir),
    outbox: notingNoAudience(command.outbox),
    waitForNetwork,
    identity,
    networkKey,
    discover,
    audit,
    limits: readPeerLimits(flags.peerLimit),
    bootstrap: flags.bootstrap ?? (listen === undefined && !discover ? [DEFAULT_ADDRESS] : []),
    connectTimeoutMs: flags.connectTimeout,
    positionsDir: isDurable && dataDir === undefined ? await writableUserDirectory() : undefined,
  }
}

/** Any command with a data directory sends its outbox. */
function notingNoAudience(options: OutboxOptions | undefined): OutboxOptions {
  const noted = new Set<string>()
  return {
    ...options,
    onSent(batch) {
      options?.onSent?.(batch)
      if (batch.hasAudience || noted.has(batch.domain)) return
      noted.add(batch.domain)
      noteNoAudience(batch.domain)
    },
  }
}

async function serve(peer: LaunchedPeer, flags: ServingFlags): Promise<{ close(): Promise<void> } | undefined> {
  if (flags.http === undefined) return undefined
  const { serveHttp } = await import('../../http/server.js')
  const server = await serveHttp(peer, {
    address: flags.http,
    token: flags.httpToken,
    tls: flags.tls,
    dataDir: flags.dataDir,
  })
  printStatus(`dashboard, metrics and gateway at ${server.url}`)
  return server
}

function printPeerEvents(peer: LaunchedPeer, { omitsWarning, usesOutbox }: PeerCommand): void {
  peer.addEventListener('offline', () => {
    printStatus('offline: no full peer is in reach; redialling')
    peer.addEventListener('online', () => printStatus('online again'), { once: true })
  })
  peer.addEventListener('warning', ({ detail }) => {
    // To have no network yet is the outbox's normal case.
    if (usesOutbox && detail.kind === 'connect' && !peer.status().ready) return
    // `stop` also throws this one, and it is printed as the command's error.
    if (detail.kind !== 'unacknowledged' && detail.kind !== omitsWarning) printPeerWarning(detail)
  })
}
