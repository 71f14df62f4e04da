import { Argument, type Command } from 'commander'
import type { KeyKind } from '../../api/domain.js'
import { withExamples } from '../flags.js'
import { printText } from '../output-options.js'
import { printStatus } from '../status-lines.js'

const FLAGS: Record<KeyKind, string> = { identity: '--identity', network: '--network-key', payload: '--payload-key' }

export function addKeygenCommand(program: Command): void {
  const command = program
    .command('keygen')
    .summary('write a new key to a file')
    .description('write a new key to a file that only you can read; for an identity, print its peer id')
    .addArgument(new Argument('<kind>', 'what the key is for').choices(Object.keys(FLAGS)))
    .argument('<file>', 'where to write it; an existing file is never overwritten')
    .action(keygen)
  withExamples(command, 'siftcast keygen identity me.key', 'siftcast keygen network team.key')
}

async function keygen(kind: KeyKind, file: string): Promise<void> {
  const { createKeyFile } = await import('../../keys/key-file.js')
  const peerId = await createKeyFile(kind, file)
  if (peerId !== undefined) await printText(`${peerId}\n`)
  printStatus(`wrote ${file}; keep it secret, and give it to commands with ${FLAGS[kind]}`)
}
