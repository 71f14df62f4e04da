import type { Command } from 'commander'
import delay from 'delay'
import { raceSignal } from 'race-signal'
import type { LaunchedPeer, TlsCredentials } from '../../api/internal.js'
import type { MqttGateway } from '../../mqtt/gateway.js'
import { printStatus, printWarning } from '../status-lines.js'
import { optionWithVariable, type NetworkFlags } from './network-options.js'

const DEFAULT_DOMAIN = 'mqtt'

export interface MqttFlags {
  readonly mqtt?: string
  readonly mqttDomain?: string
  readonly mqttPassword?: string
}

export function addMqttOptions(command: Command): Command {
  return command
    .optionsGroup('MQTT:')
    .addOption(optionWithVariable('--mqtt <[host:]port>', 'serve MQTT 3.1.1, over TCP and WebSockets'))
    .addOption(optionWithVariable('--mqtt-domain <name>', `the domain of its messages (default: ${DEFAULT_DOMAIN})`))
    .addOption(optionWithVariable('--mqtt-password <text>', 'what MQTT clients must present; needed beyond loopback'))
    .optionsGroup('Options:')
}

/** The MQTT gateway of `node`, if its flags ask for one. */
export class MqttService {
  private gateway: MqttGateway | undefined

  constructor(private readonly flags: MqttFlags & NetworkFlags) {}

  async listen(tls: TlsCredentials | undefined): Promise<void> {
    const { mqtt: address, mqttDomain, mqttPassword: password, payloadKey } = this.flags
    if (address === undefined) {
      if ((mqttDomain ?? password) !== undefined) printWarning('no MQTT is served; add --mqtt PORT')
      return
    }
    if (payloadKey !== undefined) printWarning('--payload-key does not apply to MQTT, whose messages are not sealed')
    const { MqttGateway } = await import('../../mqtt/gateway.js')
    const domain = mqttDomain ?? DEFAULT_DOMAIN
    this.gateway = await MqttGateway.listen({ address, domain, password, tls, warn: printWarning })
  }

  /** Serves until the signal aborts. It closes before the peer stops, which wills and sessions need. */
  async run(peer: LaunchedPeer, signal: AbortSignal): Promise<void> {
    const { gateway } = this
    if (gateway === undefined) return delay(Infinity, { signal })
    try {
      await gateway.open(peer, signal)
      printStatus(`MQTT at ${gateway.url}`)
      await raceSignal(gateway.failed, signal)
    } finally {
      await gateway.close()
    }
  }

  async close(): Promise<void> {
    await this.gateway?.close()
  }
}
