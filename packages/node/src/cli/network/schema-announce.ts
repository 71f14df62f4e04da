import type { Command } from 'commander'
import { SchemaConflictError } from '../../api/errors.js'
import { readSchemaFile } from '../../input/schema-file.js'
import { withExamples } from '../flags.js'
import { printStatus } from '../status-lines.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

export function addAnnounceCommand(schemaCommands: Command): void {
  const command = schemaCommands
    .command('announce')
    .description('make a schema the one that its domain follows')
    .argument('<file>', 'a schema in YAML or JSON; - is stdin')
    .action(announce)
  withExamples(
    addNetworkOptions(command),
    'siftcast schema announce examples/quakes.yaml',
    'siftcast schema announce owned.yaml --identity owner.key',
  )
}

async function announce(file: string, flags: NetworkFlags): Promise<void> {
  const schema = await readSchemaFile(file)
  await withPeer(flags, {
    async work(peer, signal) {
      const { schema: standing } = await peer.domain(schema, { signal })
      if (standing !== undefined && standing.text !== schema.text) {
        throw new SchemaConflictError(`${file} was not announced; give it a version above ${standing.version}`)
      }
      printStatus(`announced version ${schema.version} of ${schema.name}`)
    },
  })
}
