import { Command, CommanderError } from 'commander'
import { readFileSync } from 'node:fs'
import { addConfigOptions } from './config.js'
import { addDurableCommands } from './durable.js'
import { addExplainCommand } from './explain.js'
import { EXIT, reportFailure } from './failure.js'
import { withExamples } from './flags.js'
import { addMatchCommand } from './match.js'
import { addCheckCommand } from './schema-check.js'
import { addInferCommand } from './schema-infer.js'
import { printError } from './status-lines.js'
import { addDemoCommand } from './network/demo.js'
import { addFetchCommand } from './network/fetch.js'
import { addFlushCommand } from './network/flush.js'
import { addGroupCommands } from './network/group.js'
import { addInfoCommand } from './network/info.js'
import { addKeygenCommand } from './network/keygen.js'
import { forgetEmptyVariables } from './network/network-options.js'
import { addNodeCommand } from './network/node.js'
import { addPubCommand } from './network/pub.js'
import { addQueryCommand } from './network/query.js'
import { addRemoveCommand } from './network/remove.js'
import { addRequestCommand } from './network/request.js'
import { addAnnounceCommand } from './network/schema-announce.js'
import { addShowCommand } from './network/schema-show.js'
import { addServeCommand } from './network/serve.js'
import { addStatusCommand } from './network/status.js'
import { addSubCommand } from './network/sub.js'
import { addViewCommand } from './network/view.js'

/** Every command and flag. Commands are added with `.command()`, which hands down how errors are shown. */
export function createProgram(version: string, examples: URL): Command {
  const program = new Command('siftcast')
    .description('Content-based publish/subscribe with no broker')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: printUsageError })
    .hook('preSubcommand', forgetEmptyVariables)
  // Only their actions import libp2p, so that declaring them stays cheap.
  addDemoCommand(program, examples)
  for (const add of [addNodeCommand, addPubCommand, addFlushCommand, addSubCommand, addFetchCommand, addStatusCommand])
    add(program)
  addViewCommand(program)
  addQueryCommand(program)
  addRequestCommand(program)
  addServeCommand(program)
  addRemoveCommand(program)
  addInfoCommand(program)
  addDurableCommands(program)
  addGroupCommands(program)
  addKeygenCommand(program)
  const schema = program.command('schema').description('infer, check, show or announce a schema')
  for (const add of [addInferCommand, addCheckCommand, addShowCommand, addAnnounceCommand]) add(schema)
  withExamples(schema, 'siftcast schema infer data.csv > schema.yaml', 'siftcast schema check schema.yaml')
  addMatchCommand(program)
  addExplainCommand(program)
  addConfigOptions(program)
  return withExamples(
    program,
    'siftcast demo',
    `siftcast sub quakes "mag >= 4.5" --listen 127.0.0.1:4710`,
    'siftcast pub quakes --file examples/earthquakes.csv',
    `siftcast match "mag >= 4.5 AND net = 'us'" --file examples/earthquakes.csv`,
  )
}

function printUsageError(text: string): void {
  const cause = text.trim().replace(/^error: /, '')
  printError(`${cause.replace('\n(Did you mean', ' (did you mean').replace(/\.$/, '')}; see --help`)
}

/** Runs one command line and sets the exit code. `manifest` is the package.json that holds the version. */
export async function main(args: readonly string[], manifest: URL): Promise<void> {
  process.on('uncaughtException', (error) => process.exit(reportFailure(error)))
  // A reader that has gone is no failure. Whoever writes to stdout sees any other fault in the write's callback.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
  const { version } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }
  try {
    await createProgram(version, new URL('examples/', manifest)).parseAsync(args, { from: 'user' })
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badUsage
    else process.exitCode = reportFailure(error)
  }
}
