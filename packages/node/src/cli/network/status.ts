import type { Command } from 'commander'
import { printable } from '../../base/printable.js'
import { withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { discoverPeer } from './discover-peer.js'
import { interruptible } from './interruption.js'
import { addDialOptions, DEFAULT_ADDRESS, type DialFlags } from './network-options.js'

export function addStatusCommand(program: Command): void {
  const command = program
    .command('status')
    .summary("show a peer's neighbours, trees and counters")
    .description('show the neighbours, trees and counters of the peer at --bootstrap; the layout is not stable')
    .argument('[domain]', "list this domain's trees, and leave out other domains")
    .option('--json', 'print everything that the peer reports, as one JSON object')
    .action(status)
  withExamples(
    addDialOptions(command, { bootstrap: 'ask this peer' }),
    'siftcast status',
    'siftcast status quakes --bootstrap 127.0.0.1:4711',
  )
}

function status(domain: string | undefined, flags: DialFlags & { readonly json?: boolean }): Promise<void> {
  const { networkKey, connectTimeout: connectTimeoutMs } = flags
  return interruptible(async (signal) => {
    const { fetchRemoteStatus } = await import('../../network/status-client.js')
    const { statusReport } = await import('./status-report.js')
    const bootstrap = flags.bootstrap ?? (flags.discover ? await discoverPeer(flags, signal) : [DEFAULT_ADDRESS])
    const answer = await fetchRemoteStatus({ bootstrap, networkKey, connectTimeoutMs, domain, signal })
    await printText(flags.json ? `${printable(JSON.stringify(answer))}\n` : statusReport(answer, domain))
  })
}
