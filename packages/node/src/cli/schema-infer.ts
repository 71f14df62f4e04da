import { checkDomainName } from '@siftcast/schema'
import type { Command } from 'commander'
import { basename } from 'node:path'
import { InputError } from '../base/input-errors.js'
import { SchemaDraft } from '../input/infer/draft.js'
import { withExamples } from './flags.js'
import { addInputOptions, type InputFlags, openInput, readInto } from './input-options.js'
import { printText } from './output-options.js'

type InferFlags = InputFlags & { readonly name?: string }

export function addInferCommand(schemaCommands: Command): void {
  const command = schemaCommands
    .command('infer')
    .description('print a schema for a file of events, with types, intervals and indices')
    .argument('<file>', 'events in any input format; - is stdin')
    .option('--name <domain>', "the domain's name (default: the file's)")
    .action(infer)
  withExamples(
    addInputOptions(command, { withFile: false }),
    'siftcast schema infer examples/earthquakes.csv --name quakes --type time=timestamp > quakes.yaml',
  )
}

async function infer(file: string, flags: InferFlags): Promise<void> {
  const name = flags.name ?? domainNameOf(file)
  checkDomainName(name)
  const draft = new SchemaDraft(flags)
  const input = openInput({ ...flags, file }, undefined, { onColumns: (columns) => draft.setColumns(columns) })
  const events = await readInto(draft, input)
  if (events === 0) throw new InputError(`${file === '-' ? 'stdin' : file} has no events to infer a schema from`)
  await printText(draft.toYaml(name))
}

function domainNameOf(file: string): string {
  const stem = basename(file).replace(/(\.\w+)?(\.gz)?$/i, '')
  const words = stem.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['events']
  return Array.from(words.join('-')).slice(0, 60).join('')
}
