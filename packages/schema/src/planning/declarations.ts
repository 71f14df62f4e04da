import type { Attribute } from '../event/attribute.js'
import type { Path } from '../event/path.js'
import { spellPath } from '../filter/names.js'
import type { Any, Expression } from '../filter/syntax.js'
import type { Schema } from '../schema/schema.js'

/** What is declared of a value. */
export type Declared = Pick<Attribute, 'type'> & Partial<Pick<Attribute, 'of' | 'min' | 'max' | 'enum' | 'synonyms'>>

/** What a schema says of the terms at one place in a filter. */
export class Declarations {
  private constructor(
    /** By spelling. */
    readonly attributes: ReadonlyMap<string, Attribute>,
    private readonly variables: ReadonlyMap<string, Declared | undefined>,
  ) {}

  static in(schema: Schema | undefined): Declarations {
    return new Declarations(new Map(schema?.attributes.map((each) => [each.spelling, each])), new Map())
  }

  /** Those that hold inside the condition of an ANY. */
  inside({ variable, array }: Any): Declarations {
    return new Declarations(this.attributes, new Map(this.variables).set(variable, this.ofElements(array)))
  }

  of(term: Expression): Declared | undefined {
    if (term.kind === 'element') return term.path.length === 0 ? this.variables.get(term.variable) : undefined
    if (term.kind !== 'attribute') return undefined
    const own = this.attributes.get(term.spelling)
    if (own !== undefined || typeof term.path.at(-1) !== 'number') return own
    return elementsOf(this.at(term.path, term.path.length - 1))
  }

  ofElements(array: Expression): Declared | undefined {
    return elementsOf(this.of(array))
  }

  /** The attribute at the first steps of a path. */
  at([key, ...rest]: Path, steps: number): Attribute | undefined {
    return this.attributes.get(spellPath([key, ...rest.slice(0, steps - 1)]))
  }
}

function elementsOf(array: Declared | undefined): Declared | undefined {
  return array?.of && { ...array, type: array.of, of: undefined }
}
