import { admitEvent } from '@siftcast/schema'
import type { Command } from 'commander'
import { raceSignal } from 'race-signal'
import type { RequestHandler } from '../../api/work.js'
import { InputError, messageOf, UsageError } from '../../base/input-errors.js'
import { envelopeOf } from '../../output/event-writer.js'
import { addFilterOptions } from '../filter-options.js'
import { withExamples } from '../flags.js'
import { runShellCommand } from '../shell-command.js'
import { printStatus, printWarning } from '../status-lines.js'
import { addDomainOptions } from './domain-options.js'
import { addNetworkOptions } from './network-options.js'
import { parseCount, planReading, type ReadingFlags } from './reading.js'
import { withPeer } from './with-peer.js'

interface ServeFlags extends ReadingFlags {
  readonly exec: string
  readonly maxPending: number
}

export function addServeCommand(program: Command): void {
  const command = program
    .command('serve')
    .summary('answer requests with a command')
    .description('run a command for each matching request, which is on its stdin; the JSON that it prints is the reply')
    .argument('<domain>', 'the name to serve')
    .argument('[filter]', `such as "currency = 'EUR'"; without one, everything matches`)
    .requiredOption('--exec <command>', 'run this through the shell, once for each request')
    .option('--max-pending <n>', 'run at most this many at a time', parseCount, 8)
    .option('--meta', 'give it {id, publisher, time, data, payload}, with the payload in base64')
    .action(serve)
  withExamples(
    addNetworkOptions(addDomainOptions(addFilterOptions(command))),
    `siftcast serve prices "currency = 'EUR'" --exec ./euro-rate.sh`,
    'siftcast serve echo --exec cat',
  )
}

async function serve(name: string, filterText: string | undefined, flags: ServeFlags): Promise<void> {
  if (flags.exec.trim() === '') throw new UsageError('--exec needs a command')
  const open = await planReading(name, filterText, flags)
  await withPeer(flags, {
    runsUntilStopped: true,
    // What ends the server is the command's error.
    omitsWarning: 'refused',
    async work(peer, signal) {
      const { domain, filter } = await open(peer, signal)
      const server = await domain.serve(filter, handlerOf(flags), { maxPending: flags.maxPending, signal })
      printStatus(`serving ${filter.text === '' ? `all of ${name}` : `${name} where ${filter.text}`}`)
      await raceSignal(server.closed, signal)
    },
  })
}

function handlerOf({ exec, meta = false }: ServeFlags): RequestHandler {
  return async (event, { signal }) => {
    try {
      return replyIn(await runShellCommand(exec, `${meta ? envelopeOf(event) : event.json}\n`, 'pipe', signal))
    } catch (error) {
      printWarning(`a request failed: ${messageOf(error)}`)
      throw error
    }
  }
}

function replyIn(output: string): string | undefined {
  try {
    return output.trim() === '' ? undefined : admitEvent(output, undefined).json
  } catch (error) {
    throw new InputError(`the command's output is no reply: ${messageOf(error)}`)
  }
}
