// What several commands declare alike.
import { parseDuration } from '@siftcast/schema'
import { type Command, InvalidArgumentError, Option } from 'commander'

/** Ends a command's `--help` with command lines to try. */
export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`)
}

export function schemaOption(description: string): Option {
  return new Option('--schema <file>', description).env('SIFTCAST_SCHEMA')
}

/** Reads a flag's duration as milliseconds. */
export function parseDurationFlag(text: string): number {
  try {
    return parseDuration(text)
  } catch {
    throw new InvalidArgumentError('Write a duration like 500ms, 30s, 10m, 2h or 7d')
  }
}
