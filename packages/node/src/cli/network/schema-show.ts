import { checkDomainName, type Schema, SchemaError } from '@siftcast/schema'
import type { Command } from 'commander'
import { Document, visit } from 'yaml'
import { printable } from '../../base/printable.js'
import { withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { addNetworkOptions, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

export function addShowCommand(schemaCommands: Command): void {
  const command = schemaCommands
    .command('show')
    .description("print a domain's announced schema, as YAML that --schema accepts")
    .argument('<domain>', 'the name of the stream of events')
    .action(show)
  withExamples(addNetworkOptions(command), 'siftcast schema show quakes > quakes.yaml')
}

async function show(name: string, flags: NetworkFlags): Promise<void> {
  checkDomainName(name)
  await withPeer(flags, {
    async work(peer, signal) {
      const { schema } = await peer.domain(name, { signal })
      if (schema !== undefined) return printText(yamlOf(schema))
      throw new SchemaError(`${name} has no schema; check the name, or give it one with siftcast schema announce`)
    },
  })
}

/** One line per attribute. The schema came from another peer, so what a terminal would obey is escaped. */
function yamlOf({ text }: Schema): string {
  const document = new Document(JSON.parse(text))
  const attributes = document.get('attributes')
  visit(document, {
    Collection(_key, node) {
      node.flow = node !== document.contents && node !== attributes
    },
    Scalar(_key, node) {
      if (typeof node.value === 'string' && printable(node.value) !== node.value) node.type = 'QUOTE_DOUBLE'
    },
  })
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).split('\n').map(printable).join('\n')
}
