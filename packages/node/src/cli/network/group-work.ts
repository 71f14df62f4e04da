import { formatDuration } from '@siftcast/schema'
import type { Command } from 'commander'
import { setImmediate } from 'node:timers/promises'
import { raceSignal } from 'race-signal'
import { clearTimeout, setTimeout } from 'unlimited-timeout'
import type { ConsumeOptions, Job } from '../../api/work.js'
import { InputError, messageOf, quote, UsageError } from '../../base/input-errors.js'
import { membershipOf } from '../../domain/group-options.js'
import { envelopeOf } from '../../output/event-writer.js'
import { OutputError } from '../failure.js'
import { columnNames, openOutput } from '../output-options.js'
import { runShellCommand } from '../shell-command.js'
import { printStatus, printWarning } from '../status-lines.js'
import { saveAttachment } from './attachment-files.js'
import { parsePositiveDuration } from './network-options.js'
import { parseCount, type Printed, type PrintLimits, type Reading, type ReadingFlags } from './reading.js'

const RETRY_DELAY_MS = 1000
/** Lines are written many at a time. */
const MAX_UNWRITTEN_LINES = 256
const NEEDS_GROUP = {
  exec: '--exec',
  ackTimeout: '--ack-timeout',
  maxAttempts: '--max-attempts',
  maxPending: '--max-pending',
  deadLetter: '--dead-letter',
}

export interface GroupFlags {
  readonly group?: string
  readonly exec?: string
  readonly ackTimeout?: number
  readonly maxAttempts?: number
  readonly maxPending?: number
  readonly deadLetter?: string
}

type WorkFlags = GroupFlags & ReadingFlags & PrintLimits & { readonly durable?: string }

export function addGroupOptions(command: Command): Command {
  return command
    .optionsGroup('Groups:')
    .option('--group <name>', 'share the events with the other members of this group')
    .option('--exec <command>', 'run this through the shell for each job, which is on its stdin; exit 0 acknowledges')
    .option('--max-pending <n>', 'work on at most this many jobs at a time (default with --exec: 1)', parseCount)
    .option('--max-attempts <n>', 'give a job up after this many attempts (default: 5)', parseCount)
    .option('--ack-timeout <time>', 'end a command that runs for longer, and fail its attempt', parsePositiveDuration)
    .option('--dead-letter <domain>', 'publish the jobs that are given up there')
    .optionsGroup('Options:')
}

/** Gives the options of the member, if the flags ask for one. */
export function checkGroupFlags(domain: string, flags: WorkFlags): ConsumeOptions | undefined {
  const { group, exec, ackTimeout: ackTimeoutMs, maxAttempts, maxPending, deadLetter, since } = flags
  if (group === undefined) {
    const [, flag] = Object.entries(NEEDS_GROUP).find(([key]) => key in flags) ?? []
    if (flag !== undefined) throw new UsageError(`${flag} is for a member of a group; add --group NAME`)
    return undefined
  }
  if (flags.durable !== undefined) throw new UsageError('a group keeps its own position; leave out --durable')
  if (flags.latest === true) throw new UsageError('a group cannot start from the latest values; use --since')
  if (exec?.trim() === '') throw new UsageError('--exec needs a command')
  const options = {
    group,
    since,
    ackTimeoutMs,
    maxAttempts,
    deadLetter,
    maxPending: maxPending ?? (exec ? 1 : MAX_UNWRITTEN_LINES),
  }
  membershipOf(domain, options)
  return options
}

/** Works on a group's jobs until a limit is reached or the reader has gone. What it has begun, it finishes first. */
export async function work(reading: Reading, membership: ConsumeOptions, flags: WorkFlags): Promise<Printed> {
  const { domain, filter, options } = reading
  const { count = Infinity, timeout = Infinity, idle = Infinity } = flags
  const consumer = await domain.consume(filter, { ...membership, onGap: options.onGap, signal: options.signal })
  printStatus(
    `subscribed to ${filter.text === '' ? `all of ${domain.name}` : `${domain.name} where ${filter.text}`}, in the group ${quote(membership.group)}`,
  )
  const [timeUp, broken] = [new AbortController(), new AbortController()]
  const { perform, closed } = await performerOf(reading, flags)
  const signal = AbortSignal.any([timeUp.signal, broken.signal, closed, ...(options.signal ? [options.signal] : [])])
  const running = new Map<Job, Promise<void>>()
  const extender = setInterval(() => running.forEach((_, job) => void job.extend()), consumer.ackTimeoutMs / 3)
  const timer = setTimeout(() => timeUp.abort(), timeout)
  const jobs = consumer[Symbol.asyncIterator]()
  let [printed, idleTimer] = [0, setTimeout(() => timeUp.abort(), idle)]
  const finish = (job: Job, isDone: boolean): void => {
    printed += Number(isDone)
    running.delete(job)
    if (running.size === 0) idleTimer = setTimeout(() => timeUp.abort(), idle)
  }
  try {
    while (printed < count) {
      if (printed + running.size >= count || running.size >= (membership.maxPending ?? 1)) {
        await raceSignal(Promise.race(running.values()), signal)
        continue
      }
      signal.throwIfAborted()
      const step = await raceSignal(jobs.next(), signal)
      if (step.done === true) break
      clearTimeout(idleTimer)
      const performing = perform(step.value).catch((error: unknown) => (broken.abort(error), false))
      running.set(
        step.value,
        performing.then((isDone) => finish(step.value, isDone)),
      )
    }
  } catch (error) {
    if (error !== timeUp.signal.reason && error !== closed.reason) throw error
  } finally {
    consumer.stopTaking()
    await Promise.all(running.values())
    clearInterval(extender)
    for (const each of [timer, idleTimer]) clearTimeout(each)
    await consumer.close()
  }
  broken.signal.throwIfAborted()
  return { printed, timedOut: timeUp.signal.aborted && printed < count }
}

/** `perform` settles the job, and says whether it is done. `closed` aborts when nobody reads the lines any more. */
async function performerOf(
  { domain }: Reading,
  flags: WorkFlags,
): Promise<{ perform: (job: Job) => Promise<boolean>; closed: AbortSignal }> {
  const { exec, meta = false, cursor = false, save, ackTimeout = Infinity } = flags
  const output = await openOutput(flags, { columns: () => columnNames(domain.schema?.attributes), live: false })
  async function perform(job: Job): Promise<boolean> {
    const overdue = new AbortController()
    const timer = setTimeout(
      () => overdue.abort(new InputError(`it took over ${formatDuration(ackTimeout)}`)),
      ackTimeout,
    )
    try {
      const event = await saveAttachment(job, save, overdue.signal)
      if (exec === undefined) output.push(event)
      else await runShellCommand(exec, `${meta ? envelopeOf(event, cursor) : event.json}\n`, 'inherit', overdue.signal)
    } catch (error) {
      // To go on would use up the attempts of every job.
      if (error instanceof OutputError) throw error
      printWarning(`attempt ${job.attempt} at the job ${job.id} failed: ${messageOf(error)}`)
      await job.retry({ delayMs: RETRY_DELAY_MS })
      return false
    } finally {
      clearTimeout(timer)
    }
    // The other jobs of this turn share the write.
    const isDone = exec !== undefined || (await setImmediate().then(() => output.flush()))
    if (isDone) await job.ack()
    return isDone
  }
  return { perform, closed: output.closed }
}
