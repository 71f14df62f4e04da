import { type Command, Option } from 'commander'
import { withExamples } from '../flags.js'
import { printStatus } from '../status-lines.js'
import { addReadingOptions, parseCount, planReading, printEvents, type ReadingFlags } from './reading.js'
import { withPeer } from './with-peer.js'

type FetchFlags = ReadingFlags & { readonly limit?: number }

export function addFetchCommand(program: Command): void {
  const command = program
    .command('fetch')
    .description('print the stored events that match a filter, and exit')
    .option('--limit <n>', 'stop after this many events', parseCount)
    .action(fetchStored)
  withExamples(
    addReadingOptions(
      command,
      new Option('--until <time>', 'only events from before an age such as 10m, or a date-time'),
      new Option('--last <n>', 'only the newest so many, oldest first').argParser(parseCount),
      new Option('--before <cursor>', 'only events before the one that --cursor printed this for'),
      new Option('--after <cursor>', 'only events after that one'),
    ),
    'siftcast fetch chat --last 50 --cursor',
    `siftcast fetch logs "level = 'error'" --since 10m`,
    'siftcast fetch sensors "celsius > 30" --latest --output csv',
  )
}

async function fetchStored(name: string, filterText: string | undefined, flags: FetchFlags): Promise<void> {
  const open = await planReading(name, filterText, flags)
  await withPeer(flags, {
    async work(peer, signal) {
      const reading = await open(peer, signal)
      const stored = await reading.domain.openFetch(reading.filter, reading.options)
      const { printed } = await printEvents(stored, reading, { ...flags, count: flags.limit })
      if (printed === 0 && process.stdout.isTTY) printStatus('no stored event matches')
    },
  })
}
