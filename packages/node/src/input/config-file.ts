import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type Pair } from 'yaml'
import { UsageError } from '../base/input-errors.js'
import { readSmallFile } from './small-file.js'

const LIMIT = { chars: 64 * 1024, name: 'the size limit of 64 KiB for a config file' }
const QUOTE_IT = 'put a value in quotes if it starts with one of [ { * & ! % @, or holds ": "'
const PROBLEMS = new Map([
  ['DUPLICATE_KEY', 'this key appears twice; remove one, or give it a list'],
  ['MULTIPLE_DOCS', 'a config file holds one document; remove the --- and what follows it'],
  ['BAD_DQ_ESCAPE', 'a backslash in double quotes begins an escape; use single quotes, or none'],
  ['BAD_INDENT', 'the indentation is uneven, or a bracket is not closed; start all keys in one column'],
])

/** One key of a config file. Its values are text, as on a command line, so `0123` and `no` stay as they were written. */
export interface Setting {
  readonly key: string
  readonly form: 'text' | 'list' | 'map'
  /** Those of a map are `NAME=VALUE`. */
  readonly values: readonly string[]
  /** Such as `peer.yaml, line 3`. */
  readonly place: string
}

/** YAML forbids tabs as indentation, and would take the no-break spaces of a pasted page for part of a key. */
function tidy(text: string): string {
  return text
    .replace(/^[ \t\u00a0]+/gm, (indent) => indent.replaceAll('\t', '    ').replaceAll('\u00a0', ' '))
    .replace(/^( *(?:[\w-]+:|-))\u00a0/gm, '$1 ')
}

/** An error never quotes a value, which may be a password. */
export async function readConfigFile(path: string): Promise<Setting[]> {
  const lineCounter = new LineCounter()
  const text = tidy(await readSmallFile(path, LIMIT))
  const { contents, errors, warnings } = parseDocument(text, { schema: 'failsafe', prettyErrors: false, lineCounter })
  const placeAt = (offset = 0): string => `${path}, line ${lineCounter.linePos(offset).line}`
  const placeOf = (node: unknown): string => placeAt(isNode(node) ? node.range?.[0] : 0)

  function textOf(node: unknown): string {
    if (node === null) return ''
    if (isScalar(node)) return typeof node.value === 'string' ? node.value : ''
    throw new UsageError(`${placeOf(node)}: only plain text can stand here; check the indentation, and ${QUOTE_IT}`)
  }

  function settingOf({ key, value }: Pair): Setting {
    const named = { key: textOf(key), place: placeOf(key) }
    if (isSeq(value)) return { ...named, form: 'list', values: value.items.map((item) => textOf(item)) }
    if (!isMap(value)) return { ...named, form: 'text', values: [textOf(value)] }
    return { ...named, form: 'map', values: value.items.map((pair) => `${textOf(pair.key)}=${textOf(pair.value)}`) }
  }

  const [fault] = [...errors, ...warnings]
  if (fault !== undefined) {
    const problem =
      PROBLEMS.get(fault.code) ?? `this is not valid YAML; write "key: value" on each line, and ${QUOTE_IT}`
    throw new UsageError(`${placeAt(fault.pos[0])}: ${problem}`)
  }
  if (isMap(contents)) return contents.items.map(settingOf)
  if (contents === null || (isScalar(contents) && !contents.value)) return []
  throw new UsageError(`${placeOf(contents)}: write each flag as a key, as in "listen: 0.0.0.0:4710"`)
}
