import type { Command } from 'commander'
import { DEFAULT_SETTINGS } from '@siftcast/multicast'
import { formatDuration } from '@siftcast/schema'
import { NotAcknowledgedError, UsageError } from '../../api/errors.js'
import type { LaunchedPeer } from '../../api/internal.js'
import { counted, grouped } from '../../base/printable.js'
import { EXIT } from '../failure.js'
import { withExamples } from '../flags.js'
import { printError, printStatus } from '../status-lines.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

/** As long as any other publisher waits for an acknowledgement. */
const PATIENCE_MS = DEFAULT_SETTINGS.acknowledgeTimeoutMs

export function addFlushCommand(program: Command): void {
  const command = program
    .command('flush')
    .summary('send the events that wait in the outbox')
    .description('send the events that pub --outbox has left on this disk, and wait until all are acknowledged')
    .action((flags: NetworkFlags) => withPeer(flags, { usesOutbox: true, omitsWarning: 'refused', work: flush }))
  // As a listener it could start a network of its own, and acknowledge every event to itself.
  withExamples(
    addNetworkOptions(command, { mayListen: false }),
    'siftcast flush',
    'siftcast flush --data-dir ./sensor --discover',
  )
}

async function flush(peer: LaunchedPeer, signal: AbortSignal): Promise<void> {
  const outbox = peer.outbox()
  const done = new AbortController()
  try {
    // It needs no network of its own if nothing waits, or if another process does the sending.
    const flushing = outbox.flush({ patienceMs: PATIENCE_MS, signal: AbortSignal.any([signal, done.signal]) })
    const { sent, setAside, left, fault } = await Promise.race([flushing, peer.ready({ signal }).then(() => flushing)])
    if (left === 0 || sent + setAside > 0)
      printStatus(`flushed ${counted(sent, 'event')}${setAside > 0 ? `, and set ${grouped(setAside)} aside` : ''}`)
    const refused = await outbox.refused()
    if (refused.events > setAside)
      printStatus(`note: ${counted(refused.events - setAside, 'event')} set aside earlier, still in ${refused.path}`)
    if (left > 0) {
      const cause = fault ?? `no acknowledgement came within ${formatDuration(PATIENCE_MS)}`
      throw new NotAcknowledgedError(`${cause}; the outbox keeps ${counted(left, 'event')}`)
    }
  } finally {
    done.abort()
    for await (const notice of outbox.takeNotices()) {
      printError(notice)
      process.exitCode = EXIT.badData
    }
  }
  const others = (await outbox.others()).map(({ path, events }) => `${counted(events, 'event')} in ${path}`)
  if (others.length === 0) return
  throw new UsageError(`not sent: ${others.join(', ')}; give the --identity and --network-key that pub was given`)
}
