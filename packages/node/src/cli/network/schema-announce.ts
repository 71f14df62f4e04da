import { checkDomainName, type Schema } from '@siftcast/schema'
import type { Command } from 'commander'
import { SchemaConflictError } from '../../api/errors.js'
import type { LaunchedPeer } from '../../api/internal.js'
import { printable } from '../../base/printable.js'
import { readSchemaFile } from '../../input/schema-file.js'
import { withExamples } from '../flags.js'
import { printLines } from '../output-options.js'
import { printStatus, printWarning } from '../status-lines.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

export function addAnnounceCommand(schemaCommands: Command): void {
  const command = schemaCommands
    .command('announce')
    .description('make a schema the one that its domain follows')
    .argument('<file>', 'a schema in YAML or JSON; - is stdin')
    .option('--dry-run', 'only print what would change, what history would go, and what would break')
    .action(announce)
  withExamples(
    addNetworkOptions(command),
    'siftcast schema announce examples/quakes.yaml',
    'siftcast schema announce examples/quakes.yaml --dry-run',
    'siftcast schema announce owned.yaml --identity owner.key',
  )
}

async function announce(file: string, flags: NetworkFlags & { readonly dryRun?: boolean }): Promise<void> {
  const schema = await readSchemaFile(file)
  await withPeer(flags, {
    async work(peer, signal) {
      if (flags.dryRun) return rehearse(peer, file, schema, signal)
      const { schema: standing } = await peer.domain(schema, { signal })
      if (standing !== undefined && standing.text !== schema.text) {
        throw new SchemaConflictError(`${file} was not announced; give it a version above ${standing.version}`)
      }
      printStatus(`announced version ${schema.version} of ${schema.name}`)
    },
  })
}

async function rehearse(peer: LaunchedPeer, file: string, next: Schema, signal: AbortSignal): Promise<void> {
  const { name, version } = next
  const domain = await peer.domain(name, { signal })
  const standing = domain.schema
  if (standing?.text === next.text) return printStatus(`version ${version} of ${name} stands already`)
  if (standing === undefined) await printLines([printable(`${name} has no schema yet, so nothing would go or break`)])
  else {
    const { change } = await domain.info({ next, signal })
    await printLines([
      ...section(`differences from version ${standing.version}`, change?.differences),
      ...section('history that would go', change?.losses),
      ...section('what would break for typed readers', change?.breaks),
    ])
    if (version <= standing.version)
      throw new SchemaConflictError(`${file} would not be announced; give it a version above ${standing.version}`)
  }
  const { owner = peer.id } = checkDomainName(name)
  if (owner !== peer.id) printWarning(`only the identity ${owner} can announce it; give its key with --identity`)
  printStatus(`version ${version} of ${name} was not announced (--dry-run)`)
}

function section(title: string, lines: readonly string[] = []): string[] {
  return [`${title}:`, ...(lines.length === 0 ? ['none'] : lines).map((line) => `  ${printable(line)}`)]
}
