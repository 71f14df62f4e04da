// `--config` and `--log`, which every command takes. All that is known of a key comes from the flag of its name.
import { closestName } from '@siftcast/schema'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { homedir } from 'node:os'
import { dirname, resolve } from 'node:path'
import { quote, UsageError } from '../base/input-errors.js'
import type { Setting } from '../input/config-file.js'
import { LOG_FORMATS, setLogFormat } from './status-lines.js'

const SWITCH_WORDS = { on: /^(true|yes|on|1)$/i, off: /^(false|no|off|0)$/i }

function leavesOf(command: Command): Command[] {
  return command.commands.length === 0 ? [command] : command.commands.flatMap(leavesOf)
}

/** To be called once `program` has all its commands and flags. */
export function addConfigOptions(program: Command): void {
  const commands = leavesOf(program)
  // Taken now, since a variable that turns a switch off is removed before the flags are read.
  const variables = { ...process.env }
  for (const command of commands) {
    // Commander would look for these before the file is read.
    const required = command.options
      .filter(({ mandatory }) => mandatory)
      .map((option) => option.makeOptionMandatory(false))
    command
      .optionsGroup('Options:')
      .addOption(new Option('--config <file>', 'read flags from this YAML file').env('SIFTCAST_CONFIG'))
      .addOption(new Option('--log <format>', 'how stderr is written').choices(LOG_FORMATS).env('SIFTCAST_LOG'))
      .on('option:log', setLogFormat)
      .on('optionEnv:log', setLogFormat)
      .hook('preAction', async () => {
        const { config } = command.opts<{ config?: string }>()
        if (config !== undefined) await applyFile(config, { command, commands, variables })
        const missing = required.find((option) => command.getOptionValue(option.attributeName()) === undefined)
        if (missing !== undefined) command.error(`required option '${missing.flags}' not specified`)
      })
  }
}

interface Invocation {
  command: Command
  commands: Command[]
  variables: NodeJS.ProcessEnv
}

async function applyFile(path: string, invocation: Invocation): Promise<void> {
  const { command, commands } = invocation
  const settings = await (await import('../input/config-file.js')).readConfigFile(path)
  const keys = new Set(commands.flatMap(({ options }) => options.map((option) => option.name())))
  // `log` goes first, so that the errors of the other keys are written as it says.
  for (const setting of settings.toSorted((a, b) => Number(b.key === 'log') - Number(a.key === 'log'))) {
    const { key, place } = setting
    if (key === 'config') throw new UsageError(`${place}: a config file cannot name another; copy its keys here`)
    if (!keys.has(key)) throw new UsageError(`${place}: ${unknownKey(key, command, keys)}`)
    const option = command.options.find((each) => each.name() === key)
    if (option !== undefined) apply(invocation, option, valueOf(option, setting, dirname(path)))
    if (key === 'log') setLogFormat(command.opts<{ log?: string }>().log)
  }
}

function unknownKey(key: string, command: Command, keys: Set<string>): string {
  const closest =
    closestName(
      key,
      command.options.map((option) => option.name()),
    ) ?? closestName(key, keys)
  return `unknown key ${quote(key)}; ${closest === undefined ? 'the keys are the names of flags: see --help' : `did you mean ${closest}?`}`
}

function apply({ command, variables }: Invocation, option: Option, value: unknown): void {
  if (value === undefined) return
  const name = option.attributeName()
  const source = command.getOptionValueSource(name)
  const given: unknown = command.getOptionValue(name)
  const isGiven = source === 'cli' || (variables[option.envVar ?? ''] ?? '') !== ''
  if (!isGiven) command.setOptionValueWithSource(name, value, 'config')
  // Each limit is a setting of its own. To lose the file's `maxHistoryBytes` to a flag for another would trim the history.
  else if (name === 'peerLimit') command.setOptionValueWithSource(name, [value, given].flat(), source)
}

function valueOf(option: Option, { key, form, values, place }: Setting, folder: string): unknown {
  const refuse = (problem: string): UsageError => new UsageError(`${place}: ${key} ${problem}`)
  if (values.includes('')) throw refuse('has no value; give it one, or remove it')
  if (form === 'map' && !option.flags.includes('=')) throw refuse('takes no keys of its own; check the indentation')
  if (!option.required && !option.optional) {
    const isOn = SWITCH_WORDS.on.test(values.join())
    if (!isOn && !SWITCH_WORDS.off.test(values.join())) throw refuse('takes true or false')
    return option.negate ? !isOn : isOn || undefined
  }
  const isPath = /<(file|dir)>/.test(option.flags)
  let value: unknown
  for (const text of values.map((each) => (isPath ? pathIn(folder, each) : each))) {
    try {
      value = option.parseArg === undefined ? text : option.parseArg<unknown>(text, value)
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error
      throw refuse(`cannot be ${quote(text)}. ${error.message.replace(/\.$/, '')}`)
    }
  }
  if (values.length > 1 && !Array.isArray(value)) throw refuse('takes one value, not a list')
  return value
}

/** `-` is stdin. */
function pathIn(folder: string, path: string): string {
  return path === '-'
    ? path
    : resolve(
        folder,
        path.replace(/^~(?=$|[/\\])/, () => homedir()),
      )
}
