import { printable as escapeControls } from '@siftcast/schema'

export { counted, grouped } from '@siftcast/schema'

const SHORT_ESCAPES = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
])

/** Text on one line that a terminal shows and does not obey. The escapes are JSON's. */
export function printable(text: string): string {
  return escapeControls(text.replace(/[\n\r\t]/g, (char) => SHORT_ESCAPES.get(char) ?? char))
}
