import { admitEvent } from '@siftcast/schema'
import { declarationsOf } from './declarations.js'
import { quote, UsageError } from '../base/input-errors.js'
import { convertDeclared } from './lists.js'
import { isJsonNumber, NumberReader } from './numbers.js'
import { objectLayout } from './object-layout.js'
import type { TypeOptions } from './options.js'
import type { InputEvent } from './read-events.js'
import { retyperFor } from './retype.js'
import { orThrow } from './values.js'

const FORMS = 'pairs, one quoted JSON object, or a file with --file'

/** The one event of a command line, from `'{"a":1}'` or from `a=1 b=x`. It throws if that is no good event. */
export function eventOfArguments(args: readonly string[], options: TypeOptions, forms = FORMS): InputEvent {
  const [first = ''] = args
  const isJsonText = args.length === 1 && /^\s*[{[]/.test(first)
  const text = isJsonText
    ? (retyperFor(options)?.retype(first.trim()) ?? first.trim())
    : jsonOfPairs(args, options, forms)
  return { kind: 'event', line: 1, ...admitEvent(text, options.schema) }
}

function jsonOfPairs(pairs: readonly string[], options: TypeOptions, forms: string): string {
  const declarations = declarationsOf(options)
  const notation = { numbers: new NumberReader(options.decimal, true), dateOrder: options.dateOrder }
  const members = pairs.map((pair) => {
    const equals = pair.indexOf('=')
    if (equals < 1 || pair.startsWith('{')) throw new UsageError(`${quote(pair)} is not NAME=VALUE; give ${forms}`)
    const [name, text] = [pair.slice(0, equals), pair.slice(equals + 1)]
    const declared = declarations.find((declaration) => declaration.name === name)
    const json = declared === undefined ? untypedJson(text) : convertDeclared(text, declared, notation)
    return { path: declared?.path ?? ([name] as const), json: orThrow(json, name, text) }
  })
  return objectLayout(members.map(({ path }) => path))(members.map(({ json }) => json))
}

/** A JSON number or boolean is one; anything else is text. */
function untypedJson(text: string): string {
  return text === 'true' || text === 'false' || isJsonNumber(text) ? text : JSON.stringify(text)
}
