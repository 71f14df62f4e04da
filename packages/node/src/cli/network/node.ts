import type { Command } from 'commander'
import { readSchemaFile } from '../../input/schema-file.js'
import { schemaOption, withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { printWarning } from '../status-lines.js'
import { addMqttOptions, MqttService, type MqttFlags } from './mqtt-service.js'
import { addNetworkOptions, DEFAULT_ADDRESS, type NetworkFlags } from './network-options.js'
import { withPeer } from './with-peer.js'

const ALL_INTERFACES = DEFAULT_ADDRESS.replace('127.0.0.1', '0.0.0.0')

export function addNodeCommand(program: Command): void {
  const command = program
    .command('node')
    .summary('run a full peer')
    .description(`run a full peer, on ${DEFAULT_ADDRESS} unless told otherwise, and print its addresses`)
    .addOption(schemaOption('announce this schema'))
    .action(node)
  withExamples(
    addMqttOptions(addNetworkOptions(command, { timeout: 'never' })),
    'siftcast node --http 8080 --mqtt 1883',
    'siftcast node --listen 127.0.0.1:0 --bootstrap 127.0.0.1:4710',
    'siftcast node --discover --network-key office.key',
    'siftcast node --listen 0.0.0.0:4710 --data-dir ./peer',
  )
}

async function node(flags: NetworkFlags & MqttFlags & { readonly schema?: string }): Promise<void> {
  if (flags.discover && flags.networkKey === undefined) {
    printWarning(
      'with no network key, anyone on the local network can find this peer, read and publish; ' +
        'make one with siftcast keygen network FILE, and give it as --network-key',
    )
  }
  const mqtt = new MqttService(flags)
  await withPeer(
    { listen: [flags.discover ? ALL_INTERFACES : DEFAULT_ADDRESS], connectTimeout: Infinity, ...flags },
    {
      runsUntilStopped: true,
      schema: flags.schema === undefined ? undefined : await readSchemaFile(flags.schema),
      async onLaunched(peer, tls) {
        await mqtt.listen(tls)
        await printText(`${peer.addresses().join('\n')}\n`)
      },
      work: (peer, signal) => mqtt.run(peer, signal),
    },
  ).finally(() => mqtt.close())
}
