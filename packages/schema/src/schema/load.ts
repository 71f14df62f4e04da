import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, Parser } from 'yaml'
import type { CST, YAMLMap, YAMLSeq } from 'yaml'
import { describeValue, excerpt } from '../base/display.js'
import { SchemaError } from '../base/errors.js'
import { Field } from './field.js'
import { checkSchemaSize, readSchema, type Schema } from './schema.js'

/** A schema nests five deep. */
const MAX_NESTING = 16
/** About as many values as the largest schema could hold if it were written out with no aliases. */
const MAX_VALUES = 150_000

/** Reads a schema written in YAML or JSON. Throws a `SchemaError` that names the line and the key. */
export function loadSchema(text: string): Schema {
  checkSchemaSize(text)
  if (text.includes('\0')) throw new SchemaError('bad schema: it is not UTF-8 text; save it as UTF-8')
  return parseSchema(text) ?? readSchema(new YamlSource(tidy(text)).read())
}

/** `undefined` unless the text is canonical. That rules out YAML, which can take a hundred times longer to refuse. */
export function parseSchema(text: string): Schema | undefined {
  try {
    checkSchemaSize(text)
    const schema = readSchema(new Field(JSON.parse(text)))
    return schema.text === text ? schema : undefined
  } catch (error) {
    if (error instanceof SchemaError || error instanceof SyntaxError) return undefined
    throw error
  }
}

/** YAML forbids tabs as indentation, and would take the no-break spaces of a pasted page for part of a key. */
function tidy(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/(?<=^|\n)[ \t\u00a0]+/g, (indent) => indent.replaceAll('\t', '    ').replaceAll('\u00a0', ' '))
}

/** Turns YAML into plain values. It does so itself to keep each key's line, and to bound what aliases expand to. */
class YamlSource {
  private readonly lineCounter = new LineCounter()
  private readonly lines = new Map<object, Map<string | number, number>>()
  private readonly anchors = new Map<string, { value: unknown; size: number }>()
  private values = 0

  constructor(private readonly text: string) {}

  read(): Field {
    const value = this.convert(this.parse())
    if (value === null) throw new SchemaError('bad schema: it is empty; it needs at least a name, as in name: quakes')
    return new Field(value, (container, key) => this.lines.get(container)?.get(key))
  }

  private parse(): unknown {
    // The library's own check for repeated keys takes quadratic time.
    const options = { uniqueKeys: false, schema: 'core' }
    const [document, another] = new Composer(options).compose(this.tokens(), true, this.text.length)
    if (another) throw new SchemaError('bad schema: a file holds one schema; remove the --- and what follows it')
    const error = document?.errors[0]
    if (!error) return document?.contents
    const { line, col } = this.lineCounter.linePos(error.pos[0])
    const written = this.text
      .slice(error.pos[0] - col + 1)
      .split('\n', 1)
      .join('')
    const hint = /\w\[\d/.test(written) ? '; inside [ ] or { }, put a name such as "a[0]" in quotes' : ''
    const problem = `not valid YAML or JSON (${error.message.slice(0, 120)})${hint}`
    throw new SchemaError(`bad schema at line ${line}, near ${describeValue(written.trim())}: ${problem}`)
  }

  /** Stops at the first sign of deep nesting, on which the library would recurse until the stack ends. */
  private *tokens(): Generator<CST.Token> {
    const parser = new Parser(this.lineCounter.addNewLine)
    this.lineCounter.addNewLine(0)
    for (const lexeme of new Lexer().lex(this.text)) {
      yield* parser.next(lexeme)
      if (parser.stack.length <= MAX_NESTING) continue
      throw new SchemaError(
        `bad schema at line ${this.lineCounter.linePos(parser.offset).line}: it is nested too deeply`,
      )
    }
    yield* parser.end()
  }

  private convert(node: unknown): unknown {
    if (!isNode(node)) return null
    const before = this.values++
    if (isAlias(node)) {
      const anchored = this.anchors.get(node.source)
      if (!anchored) throw this.refusal(node, `no anchor &${excerpt(node.source)} comes before this alias`)
      this.values += anchored.size
      if (this.values > MAX_VALUES)
        throw this.refusal(node, 'its aliases expand past the schema size limit (schemaBytes)')
      return anchored.value
    }
    const value = isMap(node) ? this.convertMap(node) : isSeq(node) ? this.convertList(node) : node.value
    const size = this.values - before + (typeof value === 'string' ? value.length : 0)
    if (node.anchor) this.anchors.set(node.anchor, { value, size })
    return value
  }

  private convertMap(map: YAMLMap): object {
    const lines = new Map<string, number>()
    const entries = map.items.map(({ key, value }): [string, unknown] => {
      if (!isScalar(key)) throw this.refusal(key, 'a key must be a name')
      // As written, so that a column named 007 or null keeps its name.
      const name = typeof key.value === 'string' ? key.value : (key.source ?? '')
      if (lines.has(name)) throw this.refusal(key, `the key ${describeValue(name)} appears twice; remove one`)
      lines.set(name, this.lineOf(key))
      return [name, this.convert(value)]
    })
    const object = Object.fromEntries(entries)
    this.lines.set(object, lines)
    return object
  }

  private convertList({ items }: YAMLSeq): unknown[] {
    const list = items.map((item) => this.convert(item))
    this.lines.set(list, new Map(items.map((item, position) => [position, this.lineOf(item)])))
    return list
  }

  private lineOf(node: unknown): number {
    return this.lineCounter.linePos(isNode(node) ? (node.range?.[0] ?? 0) : 0).line
  }

  private refusal(node: unknown, problem: string): SchemaError {
    return new SchemaError(`bad schema at line ${this.lineOf(node)}: ${problem}`)
  }
}
