import type { Json, JsonObject } from '../base/json.js'
import { readerOf, readPath, type Reader } from '../event/path.js'
import { compileValue } from '../filter/compile.js'
import type { Expression, Reference } from '../filter/syntax.js'
import type { Computed, Elements, Facet, Words } from '../region/facet.js'
import { wordsOf } from '../text/words.js'

export type Keys = ReadonlySet<Json | undefined>
export type KeysReader = (data: JsonObject) => Keys

/** Each may take a pass over the event. Filters on further facets are run one by one, within their caller's bound. */
const MAX_DERIVED_FACETS = 64
const NO_KEYS: Keys = new Set()

/** Whether many filters are likely to share the facet, and reading it takes a pass or two over one attribute. */
export function isIndexable(facet: Facet): boolean {
  return facet.kind === 'attribute' || isAttributeWithin(facet.source, 2)
}

function isAttributeWithin(node: Expression | undefined, calls: number): boolean {
  if (node?.kind !== 'call') return node?.kind === 'attribute'
  return calls > 0 && node.operands.length === 1 && isAttributeWithin(node.operands[0], calls - 1)
}

/** Reads the facets of one index. What has to be worked out is worked out once for an event, however many ask. */
export class Readers {
  private readonly derived = new Set<string>()
  private readonly values = new Map<string, Json | undefined>()
  private readonly keys = new Map<string, Keys>()

  /** Whether there is room for the facet, which it then takes. */
  admit({ kind, spelling }: Facet): boolean {
    if (kind === 'attribute') return true
    if (this.derived.size < MAX_DERIVED_FACETS) this.derived.add(spelling)
    return this.derived.has(spelling)
  }

  single(facet: Reference | Computed): Reader {
    if (facet.kind === 'attribute') return readerOf(facet.path)
    return remembering(this.values, facet.spelling, compileValue(facet.source))
  }

  plural(facet: Elements | Words): KeysReader {
    const read = compileValue(facet.source)
    return remembering(this.keys, facet.spelling, (data) => keysOf(facet, read(data)))
  }

  /** To be called between two events. */
  forget(): void {
    if (this.values.size > 0) this.values.clear()
    if (this.keys.size > 0) this.keys.clear()
  }
}

function remembering<T>(known: Map<string, T>, key: string, read: (data: JsonObject) => T): (data: JsonObject) => T {
  return (data) => {
    if (!known.has(key)) known.set(key, read(data))
    return known.get(key) as T
  }
}

function keysOf(facet: Elements | Words, value: Json | undefined): Keys {
  if (facet.kind === 'words') return typeof value === 'string' ? new Set(wordsOf(value)) : NO_KEYS
  return Array.isArray(value) ? new Set(value.map((element) => readPath(element, facet.path))) : NO_KEYS
}
