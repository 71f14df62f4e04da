import {
  closestName,
  describeValue,
  nameOfPath,
  pathOfName,
  type Json,
  type JsonObject,
  type Path,
  type Schema,
} from '@siftcast/schema'

/** Warnings about the `latestBy` attributes that an event lacks, since a slip in their names would go unnoticed. */
export function missingKeyWarnings(schema: Schema, data: JsonObject): string[] {
  return (schema.history?.latestBy ?? []).flatMap((name) => {
    const nearest = nearestPath(data, pathOfName(name))
    const meant = nearest && nameOfPath(nearest)
    const isDeclared = schema.attributes.some((attribute) => attribute.name === name)
    // An attribute that is declared, and not required, is meant to be absent at times.
    if (meant === name || (meant === undefined && isDeclared)) return []
    const cause = `${schema.name} keeps its latest values by ${describeValue(name)}, and an event without it is never one`
    const guess = meant === undefined ? '' : ` (did you mean ${describeValue(meant)}?)`
    return `${cause}${guess}; to change latestBy, announce a higher version of the schema`
  })
}

/** The path in `data` that is `wanted`, or that `wanted` is most likely a slip for. */
function nearestPath(data: JsonObject, wanted: Path): Path | undefined {
  const steps: (string | number)[] = []
  let value: Json | undefined = data
  for (const step of wanted) {
    if (typeof value !== 'object' || value === null) return undefined
    const members: Map<string, Json> = new Map(Object.entries(value))
    const found = members.has(String(step)) ? step : closestName(String(step), members.keys())
    if (found === undefined) return undefined
    steps.push(found)
    value = members.get(String(found))
  }
  return [String(steps[0]), ...steps.slice(1)]
}
