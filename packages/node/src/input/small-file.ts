import { openBytes, plainBytes } from './bytes.js'
import { InputError, UsageError } from '../base/input-errors.js'
import { decodeText, isDecoded } from './text.js'

/** The text of a file that the user wrote, in whatever encoding their editor saved it. `-` is stdin. */
export async function readSmallFile(path: string, limit: { chars: number; name: string }): Promise<string> {
  const source = await openBytes(path, () => process.stdin)
  let text = ''
  try {
    for await (const chunk of decodeText(plainBytes(source), source)) {
      text += chunk
      if (text.length > limit.chars) throw new UsageError(`${source.name} is over ${limit.name}; is it the right file?`)
    }
  } catch (error) {
    throw error instanceof InputError
      ? new UsageError(`${source.name} is not a text file; is it the right one?`)
      : error
  } finally {
    source.stream.destroy()
  }
  if (!isDecoded(text)) throw new UsageError(`${source.name} is not UTF-8 text; save it as UTF-8`)
  return withoutCodeFence(text)
}

/** Text that was copied from a page with its Markdown fence. Its lines keep their numbers. */
function withoutCodeFence(text: string): string {
  const fenced = /^(\s*)```\w*(\n[^]*\n)```$/.exec(text.trimEnd())
  return fenced === null ? text : fenced.slice(1).join('')
}
