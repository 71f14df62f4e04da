import { checkDomainName } from '@siftcast/schema'
import type { Command } from 'commander'
import { printable } from '../../base/printable.js'
import { withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

export function addInfoCommand(program: Command): void {
  const command = program
    .command('info')
    .description('show how much history a domain has, and which of its cells lack a holder')
    .argument('<domain>', 'the name of the stream of events')
    .option('--json', 'print it as one JSON object')
    .action(info)
  withExamples(addNetworkOptions(command), 'siftcast info quakes', 'siftcast info quakes --json')
}

async function info(name: string, flags: NetworkFlags & { readonly json?: boolean }): Promise<void> {
  checkDomainName(name)
  const { infoReport } = await import('./info-report.js')
  await withPeer(flags, {
    async work(peer, signal) {
      const domain = await peer.domain(name, { signal })
      const found = await domain.info({ signal })
      await printText(flags.json ? `${printable(JSON.stringify(found))}\n` : infoReport(found, domain.schema))
    },
  })
}
