import type { Command } from 'commander'
import { counted } from '../../base/printable.js'
import { addFilterOptions } from '../filter-options.js'
import { withExamples } from '../flags.js'
import { addOutputOptions } from '../output-options.js'
import { printStatus } from '../status-lines.js'
import { addDomainOptions } from './domain-options.js'
import { addNetworkOptions } from './network-options.js'
import { addLimitOptions, planReading, printEvents, reportTimeout } from './reading.js'
import type { PrintLimits, ReadingFlags } from './reading.js'
import { withPeer } from './with-peer.js'

export function addViewCommand(program: Command): void {
  const command = program
    .command('view')
    .summary('print the keys that enter, change in and leave a filter')
    .description('print an enter for each key whose latest value matches, and then every enter, update and leave')
    .argument('<domain>', 'the name of a stream of events with latestBy')
    .argument('[filter]', 'such as "speed > 80"; without one, everything matches')
    .action(view)
  addFilterOptions(addLimitOptions(command, 'change'))
  addOutputOptions(command, 'print {type, id, publisher, time, data, payload}, with the payload in base64')
  withExamples(
    addNetworkOptions(addDomainOptions(command)),
    'siftcast view fleet "DISTANCE(lat, lon, 52.52, 13.40) < 2000"',
    'siftcast view sensors "celsius > 30" --output table',
  )
}

async function view(name: string, filterText: string | undefined, flags: ReadingFlags & PrintLimits): Promise<void> {
  const open = await planReading(name, filterText, flags)
  await withPeer(flags, {
    runsUntilStopped: true,
    async work(peer, signal) {
      const reading = await open(peer, signal)
      const { domain, filter, options } = reading
      const live = await domain.view(filter, { signal, onGap: options.onGap })
      const what = filter.text === '' ? `all of ${name}` : `${name} where ${filter.text}`
      printStatus(`viewing ${what}: ${counted(live.values().length, 'value')}`)
      reportTimeout(await printEvents(live, reading, { ...flags, changes: true }), flags, 'change')
    },
  })
}
