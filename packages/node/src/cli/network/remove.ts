import { checkDomainName } from '@siftcast/schema'
import type { Command } from 'commander'
import { schemaOfKey } from '../../domain/removal.js'
import { eventOfArguments } from '../../input/argument-events.js'
import { withExamples } from '../flags.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

export function addRemoveCommand(program: Command): void {
  const command = program
    .command('remove')
    .summary("remove a key's latest value")
    .description("remove a key's latest value, and wait until that is acknowledged; earlier events stay")
    .argument('<domain>', 'the name of the stream of events')
    .argument('<key...>', `its latestBy attributes: pairs such as id=bus7, or '{"id":"bus7"}'`)
    .action(remove)
  withExamples(addNetworkOptions(command), 'siftcast remove fleet id=bus7', `siftcast remove orders '{"id":"0042"}'`)
}

async function remove(name: string, words: readonly string[], flags: NetworkFlags): Promise<void> {
  checkDomainName(name)
  // Read now so that a typo fails before joining, and again below with the types of the network's schema.
  eventOfArguments(words, {})
  await withPeer(flags, {
    async work(peer, signal) {
      const domain = await peer.domain(name, { signal })
      const { json } = eventOfArguments(words, { schema: schemaOfKey(name, domain.schema) })
      await domain.remove(json, { signal })
    },
  })
}
