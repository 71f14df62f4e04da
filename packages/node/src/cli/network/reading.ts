import { clearTimeout, setTimeout } from 'unlimited-timeout'
import type { Filter } from '@siftcast/schema'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { raceSignal } from 'race-signal'
import type { FetchOptions } from '../../api/domain.js'
import type { BulkDomain, LaunchedPeer } from '../../api/internal.js'
import { counted, grouped } from '../../base/printable.js'
import { replayOf, windowOf } from '../../domain/replay.js'
import type { OutputEvent } from '../../output/event-writer.js'
import { EXIT } from '../failure.js'
import { addFilterOptions, type FilterFlags, openFilter } from '../filter-options.js'
import { parseDurationFlag } from '../flags.js'
import { addOutputOptions, columnNames, openOutput, type OutputFlags } from '../output-options.js'
import { printError, printStatus } from '../status-lines.js'
import { prepareFolder, withAttachmentsSaved } from './attachment-files.js'
import { addDomainOptions, type DomainFlags, schemaOfFlags } from './domain-options.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'

/** The flags that `sub` and `fetch` share. */
export interface ReadingFlags extends NetworkFlags, DomainFlags, FilterFlags, OutputFlags {
  readonly since?: string
  readonly latest?: boolean
  readonly save?: string
}

export function addReadingOptions(command: Command, ...forHistory: Option[]): Command {
  command
    .argument('<domain>', 'the name of the stream of events')
    .argument('[filter]', 'such as "mag >= 4.5"; without one, everything matches')
    .optionsGroup('History:')
    .option('--since <time>', 'stored events from an age such as 10m, from a date-time, or all')
    .option('--latest', 'the newest stored event per latestBy value, if it matches')
  for (const option of forHistory) command.addOption(option)
  const cursor = new Option('--cursor', "as --meta, and with each event's cursor for fetch --before and --after")
  addOutputOptions(addFilterOptions(command)).addOption(cursor.implies({ meta: true }).helpGroup('Output:'))
  command.addOption(
    new Option('--save <dir>', 'write each attachment into this folder, under its SHA-256').helpGroup('Output:'),
  )
  return addNetworkOptions(addDomainOptions(command))
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0')
  return Number(text)
}

export interface Reading {
  readonly domain: BulkDomain
  readonly filter: Filter
  readonly options: FetchOptions
}

/** Checks all that can be checked with no network, and gives the step that opens the domain once there is one. */
export async function planReading(
  name: string,
  filterText: string | undefined,
  flags: ReadingFlags & Pick<FetchOptions, 'until' | 'after' | 'before' | 'last'>,
): Promise<(peer: LaunchedPeer, signal: AbortSignal) => Promise<Reading>> {
  const schema = await schemaOfFlags(name, flags)
  const filterFor = await openFilter(filterText, flags)
  const { since, until, after, before, last, latest, payloadKey } = flags
  const wanted = { since, until, after, before, last, latest }
  replayOf(wanted)
  windowOf(schema?.name ?? name, wanted)
  if (flags.save !== undefined) await prepareFolder(flags.save)
  return async (peer, signal) => {
    const domain = await peer.domain(schema ?? name, { payloadKey, signal })
    return { domain, filter: filterFor(domain.schema), options: { ...wanted, signal, onGap: reportGap } }
  }
}

export function reportGap({ reason }: { readonly reason: string }): void {
  printStatus(`gap: events may have been missed: ${reason}`)
  process.exitCode = EXIT.gap
}

export interface PrintLimits {
  readonly count?: number | undefined
  readonly timeout?: number | undefined
  readonly idle?: number | undefined
}

export function addLimitOptions(command: Command, noun: 'event' | 'change' | 'result'): Command {
  return command
    .option('--count <n>', `stop after this many ${noun}s`, parseCount)
    .option('--timeout <time>', 'stop after this long in all', parseDurationFlag)
    .option('--idle <time>', `stop after this long with no ${noun}`, parseDurationFlag)
}

/** It is a failure only if a count was asked for. */
export function reportTimeout(
  { printed, timedOut }: Printed,
  { count }: PrintLimits,
  noun: 'event' | 'change' | 'job',
): void {
  if (!timedOut || count === undefined) return
  printError(`the time was up after ${grouped(printed)} of ${counted(count, noun)}; allow more, or check the filter`)
  process.exitCode ??= EXIT.timedOut
}

export interface Printed {
  printed: number
  timedOut: boolean
}

interface Printable {
  read(): Promise<OutputEvent[] | undefined>
  consumed?(events: number): void
  close(): Promise<void>
}

/** Prints events until the subscription ends, a limit is reached or the reader has gone. Then it closes. */
export async function printEvents(
  subscription: Printable,
  { domain, options }: Reading,
  flags: OutputFlags & PrintLimits & { readonly durable?: string; readonly changes?: boolean; readonly save?: string },
): Promise<Printed> {
  const { count = Infinity, timeout = Infinity, idle = Infinity } = flags
  const output = await openOutput(flags, {
    columns: () => columnNames(domain.schema?.attributes),
    live: false,
    changes: flags.changes,
  })
  const timeUp = new AbortController()
  const signal = AbortSignal.any([timeUp.signal, ...(options.signal ? [options.signal] : [])])
  const timer = setTimeout(() => timeUp.abort(), timeout)
  let printed = 0
  async function* write(events: OutputEvent[]): AsyncGenerator<number> {
    // A durable position moves past just the lines that are written, which takes smaller writes.
    if (flags.durable !== undefined) yield* output.writeCounting(events)
    else if ((await output.writeAll([events])) && (await output.flush())) yield events.length
  }
  try {
    while (printed < count && !output.closed.aborted) {
      signal.throwIfAborted()
      // Time spent waiting for a slow reader of the output is not idle time.
      const idleTimer = setTimeout(() => timeUp.abort(), idle)
      const events = await raceSignal(subscription.read(), signal).finally(() => clearTimeout(idleTimer))
      if (events === undefined) break
      for await (const saved of withAttachmentsSaved(events.slice(0, count - printed), flags.save, signal)) {
        for await (const written of write(saved)) {
          subscription.consumed?.(written)
          printed += written
          options.signal?.throwIfAborted()
        }
      }
    }
    return { printed, timedOut: false }
  } catch (error) {
    if (error !== timeUp.signal.reason) throw error
    return { printed, timedOut: true }
  } finally {
    clearTimeout(timer)
    await subscription.close()
  }
}
