import { type Attribute, describeType, formatBytes, formatDuration, type History, type Schema } from '@siftcast/schema'
import type { Command } from 'commander'
import { readSchemaFile } from '../input/schema-file.js'
import { counted } from '../base/printable.js'
import { withExamples } from './flags.js'
import { printLines } from './output-options.js'
import { indexName } from './spread.js'

export function addCheckCommand(schemaCommands: Command): void {
  const command = schemaCommands
    .command('check')
    .description('check a schema file, and say how it is understood')
    .argument('<file>', 'a schema in YAML or JSON; - is stdin')
    .action(async (file: string) => printLines(describeSchema(await readSchemaFile(file))))
  withExamples(command, 'siftcast schema check examples/quakes.yaml')
}

function describeSchema(schema: Schema): string[] {
  const { name, version, attributes, indices, replicas, minReplicas, history, publishers } = schema
  const list = (items: readonly string[]): string => items.join(', ') || 'none'
  return [
    `ok: ${name}, version ${version}`,
    `attributes  ${list(attributes.map(describeAttribute))}`,
    `indices     ${list(indices.map((index) => `${indexName(index)} with ${counted(index.cellCount, 'cell')}`))}`,
    `replicas    ${replicas}${minReplicas > 1 ? `, and never fewer than ${minReplicas} (minReplicas)` : ''}`,
    `history     ${history === undefined ? 'none' : describeHistory(history)}`,
    ...(schema.order === 'total' ? ['order       total'] : []),
    ...(publishers.length === 0 ? [] : [`publishers  ${list(publishers)}`]),
  ]
}

function describeAttribute(attribute: Attribute): string {
  const { name, required, synonyms } = attribute
  const groups = synonyms === undefined ? '' : ` with ${counted(synonyms.length, 'group')} of synonyms`
  return `${name} (${required ? 'required ' : ''}${describeType(attribute)}${groups})`
}

function describeHistory({ ageMs, bytes, latestBy }: History): string {
  const parts = [
    ...(ageMs === undefined ? [] : [`for ${formatDuration(ageMs)}`]),
    ...(bytes === undefined ? [] : [`up to ${formatBytes(bytes)}`]),
    ...(latestBy.length === 0 ? [] : [`the latest by ${latestBy.join(', ')}`]),
  ]
  return parts.join(', ') || 'kept'
}
