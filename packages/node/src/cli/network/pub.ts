import { formatDuration, LIMITS } from '@siftcast/schema'
import { type Command, InvalidArgumentError } from 'commander'
import { pipe } from 'it-pipe'
import { access, constants } from 'node:fs/promises'
import { eventOfArguments } from '../../input/argument-events.js'
import { unreadableFile, UsageError } from '../../base/input-errors.js'
import { counted } from '../../base/printable.js'
import { withExamples } from '../flags.js'
import { addInputOptions, goodEvents, type InputFlags, openInput } from '../input-options.js'
import type { Progress } from '../progress.js'
import { printStatus } from '../status-lines.js'
import { openAttachmentFile } from './attachment-files.js'
import { addDomainOptions, type DomainFlags, schemaOfFlags } from './domain-options.js'
import { flushLine } from './flush-line.js'
import { addNetworkOptions, type NetworkFlags, parsePositiveDuration } from './network-options.js'
import { readPayloadFile } from './payload-file.js'
import { Sender } from './sender.js'
import { withPeer } from './with-peer.js'

type PubFlags = NetworkFlags &
  DomainFlags &
  InputFlags & {
    readonly payload?: string
    readonly attach?: string
    readonly rate?: number
    readonly ttl?: number
    readonly outbox?: boolean
    readonly meta?: boolean
  }

/** How long `--outbox` waits for a network to answer, and for each acknowledgement, before it does without. */
const OUTBOX_CONNECT_MS = 3000
const OUTBOX_PATIENCE_MS = 10_000

export function addPubCommand(program: Command): void {
  const command = program
    .command('pub')
    .summary('publish events')
    .description('publish one event, or those of a file or of stdin, and wait until all are acknowledged')
    .argument('<domain>', 'the name of the stream of events')
    .argument('[event...]', `'{"a":1}', or pairs such as a=1 b=x`)
    .option('--payload <file>', "send this file's bytes with each event; - is stdin")
    .option('--attach <file>', 'store this file, of up to 1 GiB, for subscribers to fetch; - is stdin')
    .option('--meta', 'read what fetch --meta wrote, and publish its data and payloads')
    .option('--rate <n>', 'send at most this many events a second', parseRate)
    .option('--ttl <time>', 'let each event expire this long after the network took it', parseTtl)
    .option('--outbox', 'keep the events on this disk until there is a network')
    .action(pub)
  withExamples(
    addNetworkOptions(addDomainOptions(addInputOptions(command))),
    'siftcast pub quakes id=q1 mag=5.1 net=us',
    'siftcast pub quakes --schema examples/quakes.yaml --file examples/earthquakes.csv --rate 200',
    'tail -f app.ndjson | siftcast pub logs --history 24h',
    'siftcast fetch quakes --meta | siftcast pub archive --meta',
    'siftcast pub readings celsius=21.5 --outbox',
    `siftcast pub photos '{"camera":"gate"}' --payload gate.jpg`,
    'siftcast pub builds version=1.4 --attach app.tar.gz --history 30d',
  )
}

function parseRate(text: string): number {
  const rate = Number(text)
  if (rate > 0 && Number.isFinite(rate)) return rate
  throw new InvalidArgumentError('Give a number of events a second, such as 500 or 0.5')
}

function parseTtl(text: string): number {
  const ttlMs = Math.ceil(parsePositiveDuration(text))
  if (ttlMs <= LIMITS.ttlMs) return ttlMs
  throw new InvalidArgumentError(`Give ${formatDuration(LIMITS.ttlMs)} at most`)
}

async function pub(name: string, words: readonly string[], flags: PubFlags): Promise<void> {
  const schema = await schemaOfFlags(name, flags)
  await checkSource(words, flags)
  // Checked now so that a typo fails before joining, and again below with the network's schema.
  if (words.length > 0) eventOfArguments(words, { ...flags, schema })
  const payload = flags.payload === undefined ? undefined : await readPayloadFile(flags.payload)
  const attachment = flags.attach === undefined ? undefined : await openAttachmentFile(flags.attach)

  let progress: Progress | undefined
  let waiting = 0
  let older = 0
  const { outbox = false } = flags
  // The user's own directory serves every network, so other domains' events may be meant for another.
  const onlyDomain = flags.dataDir === undefined ? name : undefined
  await withPeer(flags, {
    // A conflict is the command's error, or the reason for setting events aside.
    ...(outbox && { usesOutbox: true, waitForNetwork: false, omitsWarning: 'schemaConflict' }),
    outbox: { onlyDomain, onSent: ({ events, isOlder }) => void (older += isOlder ? events : 0) },
    async work(peer, signal) {
      const domain = await peer.domain(schema ?? name, { payloadKey: flags.payloadKey, signal })
      if (attachment !== undefined) {
        const { json } = eventOfArguments(words, { ...flags, schema: domain.schema })
        return domain.publish(json, { payload, attachment, ttlMs: flags.ttl, signal })
      }
      // If a network is there, its schema types and checks the input.
      if (outbox) await domain.tryToOpen(flags.connectTimeout ?? OUTBOX_CONNECT_MS, { signal })
      const sender = new Sender(domain, { payload, rate: flags.rate, ttlMs: flags.ttl, outbox, signal })
      progress = sender.progress
      const input =
        words.length > 0
          ? [[eventOfArguments(words, { ...flags, schema: sender.schema })]]
          : openInput(flags, sender.schema, { signal: sender.signal, hasEnvelopes: flags.meta })
      try {
        await pipe(input, goodEvents, (batches) => sender.sendAll(batches))
      } finally {
        progress.stop()
      }
      if (outbox)
        waiting = (await peer.outbox().flush({ patienceMs: OUTBOX_PATIENCE_MS, whileOnline: true, signal })).left
    },
  })
  // After a Ctrl-C, the count is final only now that the peer has drained.
  if (progress !== undefined && (words.length === 0 || process.stderr.isTTY)) printStatus(progress.summary())
  if (older > 0) printStatus(`note: also sent ${counted(older, 'older event')} from the outbox`)
  if (waiting === 0) return
  const kept = counted(waiting, 'event') + (onlyDomain === undefined ? '' : ` for ${onlyDomain}`)
  printStatus(`note: the outbox keeps ${kept}; to send what waits, run: ${flushLine(flags)}`)
}

async function checkSource(words: readonly string[], { file, payload, meta, attach, outbox }: PubFlags): Promise<void> {
  if (attach !== undefined && words.length === 0)
    throw new UsageError('--attach goes with one event; give it as an argument, such as name=report')
  if (attach !== undefined && outbox) throw new UsageError('the outbox takes no attachment; leave out --outbox')
  if (attach === '-' && payload === '-') throw new UsageError('stdin cannot hold both the payload and the attachment')
  if (meta && words.length > 0)
    throw new UsageError('--meta reads a --file or stdin; leave it out to publish this event')
  if (meta && payload !== undefined)
    throw new UsageError('--meta takes each payload from the input; leave out --payload')
  if (words.length > 0 && file !== undefined) throw new UsageError('there is both an event and a --file; give only one')
  if (file !== undefined && file !== '-') {
    await access(file, constants.R_OK).catch((error: unknown) => Promise.reject(unreadableFile(file, error)))
  } else if (words.length === 0 && payload === '-') {
    throw new UsageError('stdin cannot hold both the events and the payload; give the event as an argument')
  }
}
