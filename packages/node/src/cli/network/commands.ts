import type { Command } from 'commander'
import { addDemoCommand } from './demo.js'
import { addFetchCommand } from './fetch.js'
import { addKeygenCommand } from './keygen.js'
import { forgetEmptyVariables } from './network-options.js'
import { addNodeCommand } from './node.js'
import { addPubCommand } from './pub.js'
import { addAnnounceCommand } from './schema-announce.js'
import { addShowCommand } from './schema-show.js'
import { addStatusCommand } from './status.js'
import { addSubCommand } from './sub.js'

/** Declares the commands that use the network. Their actions import libp2p, so that declaring them stays cheap. */
export function addNetworkCommands(program: Command, examples: URL): void {
  program.hook('preSubcommand', forgetEmptyVariables)
  addDemoCommand(program, examples)
  addNodeCommand(program)
  addPubCommand(program)
  addSubCommand(program)
  addFetchCommand(program)
  addStatusCommand(program)
  addKeygenCommand(program)
}

export function addNetworkSchemaCommands(schemaCommands: Command): void {
  addShowCommand(schemaCommands)
  addAnnounceCommand(schemaCommands)
}
