import { describeValue, excerpt } from '../base/display.js'
import { describeType, type Attribute, type AttributeType } from '../event/attribute.js'
import type { Schema } from './schema.js'

/** The other types whose values are all values of this one too. */
const NARROWER: Partial<Record<AttributeType, readonly AttributeType[]>> = {
  number: ['integer'],
  string: ['path', 'timestamp'],
  path: ['string', 'timestamp'],
}

/** What a program that is typed by the `reader` schema may meet in events that were checked by the `writer`. */
export function surprisesFor(reader: Schema, writer: Schema): string[] {
  const written = new Map(writer.attributes.map((attribute) => [attribute.name, attribute]))
  // An optional attribute that a later version adds is most likely just absent from the earlier events.
  const isAdded = ({ name, required }: Attribute): boolean =>
    reader.version > writer.version && !required && !written.has(name)
  return reader.attributes
    .filter((expected) => !isAdded(expected))
    .flatMap((expected) => {
      const surprises = surprisesIn(expected, written.get(expected.name))
      return surprises.length === 0 ? [] : `${describeValue(expected.name)} may be ${surprises.join(', or ')}`
    })
}

/** `undefined` stands for any type. */
function willDo(written: AttributeType | undefined, expected: AttributeType | undefined): boolean {
  if (expected === undefined || written === expected) return true
  return written !== undefined && NARROWER[expected]?.includes(written) === true
}

function surprisesIn(expected: Attribute, written: Attribute | undefined): string[] {
  const missing = expected.required && written?.required !== true ? ['missing'] : []
  if (written === undefined) return [...missing, 'of any type']
  if (!willDo(written.type, expected.type) || !willDo(written.of, expected.of))
    return [...missing, `of type ${describeType(written)}, not ${describeType(expected)}`]
  const allowed = expected.enum
  if (allowed === undefined) return missing
  if (written.enum === undefined) return [...missing, 'outside its enum']
  const others = [...written.enum].filter((value) => !allowed.has(value))
  return others.length === 0 ? missing : [...missing, excerpt(others.map(describeValue).join(' or '))]
}
