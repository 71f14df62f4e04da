import type { Command } from 'commander'
import { withExamples } from '../flags.js'
import { printStatus } from '../status-lines.js'
import { addGroupOptions, checkGroupFlags, work, type GroupFlags } from './group-work.js'
import {
  addLimitOptions,
  addReadingOptions,
  planReading,
  printEvents,
  reportTimeout,
  type PrintLimits,
  type ReadingFlags,
} from './reading.js'
import { withPeer } from './with-peer.js'

type SubFlags = ReadingFlags & PrintLimits & GroupFlags & { readonly ordered?: boolean; readonly durable?: string }

export function addSubCommand(program: Command): void {
  const command = program
    .command('sub')
    .summary('print the events that match a filter, as they come')
    .description('print the events that match a filter, from the line "subscribed" until a limit or Ctrl-C')
  addLimitOptions(command, 'event')
    .option('--ordered', "has no effect: each publisher's order is always kept")
    .action(sub)
  addReadingOptions(command)
    .optionsGroup('History:')
    .option('--durable <name>', 'resume where the subscription of this name stopped')
  withExamples(
    addGroupOptions(command),
    `siftcast sub quakes "mag >= 4.5 AND net = 'us'" --output table`,
    'siftcast sub quakes "mag >= 4.5" --listen 127.0.0.1:4710',
    'siftcast sub quakes "place LIKE :end" --arg "end=%Alaska" --count 10 --timeout 1m',
    `siftcast sub logs "level = 'error'" --since 1h --durable alerts`,
    'siftcast sub images --group resize --exec ./resize.sh --dead-letter failed',
  )
}

async function sub(name: string, filterText: string | undefined, flags: SubFlags): Promise<void> {
  const membership = checkGroupFlags(name, flags)
  const open = await planReading(name, filterText, flags)
  const { ordered, durable } = flags
  await withPeer(flags, {
    runsUntilStopped: true,
    isDurable: durable !== undefined,
    async work(peer, signal) {
      const reading = await open(peer, signal)
      if (membership !== undefined) return reportTimeout(await work(reading, membership, flags), flags, 'job')
      const { domain, filter, options } = reading
      const subscription = await domain.subscribe(filter, { ...options, ordered, durable })
      printStatus(filter.text === '' ? `subscribed to all of ${name}` : `subscribed to ${name} where ${filter.text}`)
      reportTimeout(await printEvents(subscription, reading, flags), flags, 'event')
    },
  })
}
