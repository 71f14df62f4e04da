import { admitEvent, checkDomainName, domainsOf, filterForDomain, type Schema } from '@siftcast/schema'
import { type Command, Option } from 'commander'
import { clearTimeout, setTimeout } from 'unlimited-timeout'
import type { BulkDomain, LaunchedPeer } from '../../api/internal.js'
import { messageOf, quote, UsageError } from '../../base/input-errors.js'
import { resolveLimits } from '../../base/limits.js'
import { counted, grouped } from '../../base/printable.js'
import type { InputEvent } from '../../input/read-events.js'
import { readSchemaFile } from '../../input/schema-file.js'
import { checkGroupsEnd, spanOf, type Span } from '../../query/span.js'
import { EXIT } from '../failure.js'
import { argumentOption } from '../filter-options.js'
import { parseDurationFlag, schemaOption, withExamples } from '../flags.js'
import { addInputOptions, type InputFlags } from '../input-options.js'
import { addFormatOptions, openOutput, type OutputFlags } from '../output-options.js'
import { checkFileTime, resultsOfFile } from '../query-file.js'
import { openQuery, type OpenQuery, type QueryTextFlags } from '../query-options.js'
import { printError, printStatus } from '../status-lines.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { readPeerLimits } from './peer-limits.js'
import { addLimitOptions, reportGap, type PrintLimits } from './reading.js'
import { Sender } from './sender.js'
import { withPeer } from './with-peer.js'

interface QueryFlags extends NetworkFlags, InputFlags, OutputFlags, QueryTextFlags, PrintLimits {
  readonly since?: string
  readonly until?: string
  readonly time?: string
  readonly lateness?: number
  readonly into?: string
  readonly schema?: string
}

/** Gives the JSON of results, until the signal aborts. */
type Results = (signal: AbortSignal) => AsyncIterable<string[]>

export function addQueryCommand(program: Command): void {
  const command = program
    .command('query')
    .summary('count events in windows, join them, and find sequences')
    .description('print the results of a query over domains, or over a --file that stands for each of them')
    .argument('[query]', 'such as "SELECT net, COUNT(*) AS n FROM quakes WINDOW 1h GROUP BY net"')
  addLimitOptions(command, 'result')
    .addOption(schemaOption("announce this schema; with --file, type the rows by it unless it is --into's"))
    .optionsGroup('Query:')
    .option('--query-file <file>', 'read the query from this file')
    .addOption(argumentOption())
    .option('--since <time>', 'begin with stored events from an age such as 10m, from a date-time, or all')
    .option('--until <time>', 'end with the events from before an age such as 0s, or a date-time')
    .option('--time <attribute>', "take each event's time from this attribute")
    .option('--lateness <time>', 'how long a result waits for events out of order (default: 10s)', parseDurationFlag)
  addFormatOptions(command)
    .addOption(new Option('--into <domain>', 'publish the results there, and print none').conflicts('output'))
    .action(query)
  withExamples(
    addNetworkOptions(addInputOptions(command)),
    'siftcast query "SELECT net, window_start, COUNT(*) AS n FROM quakes WINDOW 1d GROUP BY net" --file examples/earthquakes.csv --time time',
    'siftcast query "SELECT net, MAX(mag) AS worst FROM quakes GROUP BY net" --since 24h --until 0s --output table',
    'siftcast query "SELECT o.id FROM orders o NOT FOLLOWED BY payments p ON p.order = o.id WITHIN 15m" --into unpaid',
  )
}

async function query(text: string | undefined, flags: QueryFlags): Promise<void> {
  const { file, into } = flags
  const open = await openQuery(text, flags)
  const span = spanOf({ ...flags, latenessMs: flags.lateness })
  if (file === undefined) checkGroupsEnd(open(), span)
  else checkFileTime(open(), span)
  if (into !== undefined) checkDomainName(into)
  if (into !== undefined && file === undefined && domainsOf(open()).includes(into))
    throw new UsageError(`the query would read its own results from ${quote(into)}; give --into another domain`)
  const given = flags.schema === undefined ? undefined : await readSchemaFile(flags.schema)
  const schema = file !== undefined && given?.name !== into ? given : undefined
  const maxBytes = resolveLimits(readPeerLimits(flags.peerLimit)).maxQueryBytes
  const ofFile: Results = (signal) => resultsOfFile({ open, span, schema, flags, maxBytes }, signal)
  if (file !== undefined && into === undefined) return print(ofFile, flags, [])
  await withPeer(flags, {
    runsUntilStopped: file === undefined && span.untilMs === undefined,
    schema: schema === undefined ? given : undefined,
    async work(peer, signal) {
      const results = file === undefined ? await openNetworkQuery(peer, open, span, flags, signal) : ofFile
      if (into === undefined) return print(results, flags, [signal])
      return publish(results, await peer.domain(into, { signal }), flags, signal)
    },
  })
}

async function openNetworkQuery(
  peer: LaunchedPeer,
  open: OpenQuery,
  { sinceMs: since, untilMs: until, latenessMs }: Span,
  { time }: QueryFlags,
  signal: AbortSignal,
): Promise<Results> {
  const schemas = new Map<string, Schema | undefined>()
  for (const name of domainsOf(open())) schemas.set(name, (await peer.domain(name, { signal })).schema)
  const parsed = open((name) => schemas.get(name))
  const inputs = domainsOf(parsed).map((name) => {
    const { text } = filterForDomain(parsed, name)
    return text === '' ? `all of ${name}` : `${name} where ${text}`
  })
  return async function* (signal) {
    const isLive = (until ?? Infinity) > Date.now()
    const running = peer.query(parsed, { since, until, time, latenessMs, signal, onGap: reportGap })
    await running.ready
    if (isLive) printStatus(`subscribed to ${inputs.join(', and to ')}`)
    yield* running.batches()
  }
}

/** The results up to `--count`, `--timeout` and `--idle`. */
async function* limited(results: Results, flags: QueryFlags, signals: AbortSignal[]): AsyncGenerator<string[]> {
  const { count = Infinity, timeout = Infinity, idle = Infinity } = flags
  const timeUp = new AbortController()
  const timer = setTimeout(() => timeUp.abort(), timeout)
  let idleTimer = setTimeout(() => timeUp.abort(), idle)
  let given = 0
  try {
    for await (const batch of results(AbortSignal.any([timeUp.signal, ...signals]))) {
      clearTimeout(idleTimer)
      yield batch.slice(0, count - given)
      if ((given += batch.length) >= count) return
      idleTimer = setTimeout(() => timeUp.abort(), idle)
    }
  } catch (error) {
    if (error !== timeUp.signal.reason) throw error
    // Only a query with no end of its own is done when its time is up.
    if ((flags.count ?? flags.until ?? flags.file) === undefined) return
    printError(`the time was up after ${counted(given, 'result')}; allow more, or check the query`)
    process.exitCode ??= EXIT.timedOut
  } finally {
    clearTimeout(timer)
    clearTimeout(idleTimer)
  }
}

async function print(results: Results, flags: QueryFlags, signals: AbortSignal[]): Promise<void> {
  const output = await openOutput(flags, { columns: () => [], live: false })
  let printed = 0
  for await (const batch of limited(results, flags, signals)) {
    const lines = batch.map((json) => ({ json, line: ++printed }))
    if (!(await output.writeAll([lines])) || !(await output.flush())) return
  }
  if (printed === 0 && process.stdout.isTTY) printStatus('the query has no result')
}

async function publish(results: Results, domain: BulkDomain, flags: QueryFlags, signal: AbortSignal): Promise<void> {
  const sender = new Sender(domain, { payload: undefined, rate: undefined, ttlMs: undefined, outbox: false, signal })
  let line = 0
  const admitted = (json: string): InputEvent | [] => {
    try {
      return { kind: 'event', line: ++line, ...admitEvent(json, domain.schema) }
    } catch (error) {
      printError(`result ${grouped(line)}: ${messageOf(error)}`)
      process.exitCode ??= EXIT.badData
      return []
    }
  }
  async function* events(): AsyncGenerator<InputEvent[]> {
    for await (const batch of limited(results, flags, [sender.signal])) yield batch.flatMap(admitted)
  }
  try {
    await sender.sendAll(events())
  } finally {
    sender.progress.stop()
  }
  printStatus(sender.progress.summary())
}
