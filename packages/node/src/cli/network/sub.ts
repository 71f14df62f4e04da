import type { Command } from 'commander'
import { withExamples } from '../flags.js'
import { printStatus } from '../status-lines.js'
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

type SubFlags = ReadingFlags & PrintLimits & { readonly ordered?: boolean; readonly durable?: string }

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
    command,
    `siftcast sub quakes "mag >= 4.5 AND net = 'us'" --output table`,
    'siftcast sub quakes "mag >= 4.5" --listen 127.0.0.1:4710',
    'siftcast sub quakes "place LIKE :end" --arg "end=%Alaska" --count 10 --timeout 1m',
    `siftcast sub logs "level = 'error'" --since 1h --durable alerts`,
  )
}

async function sub(name: string, filterText: string | undefined, flags: SubFlags): Promise<void> {
  const open = await planReading(name, filterText, flags)
  const { ordered, durable } = flags
  await withPeer(flags, {
    runsUntilStopped: true,
    isDurable: durable !== undefined,
    async work(peer, signal) {
      const reading = await open(peer, signal)
      const { domain, filter, options } = reading
      const subscription = await domain.subscribe(filter, { ...options, ordered, durable })
      printStatus(filter.text === '' ? `subscribed to all of ${name}` : `subscribed to ${name} where ${filter.text}`)
      reportTimeout(await printEvents(subscription, reading, flags), flags, 'event')
    },
  })
}
