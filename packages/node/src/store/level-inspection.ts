// LevelDB skips the damaged parts of a journal in silence, and reads its tables unchecked: one wrong bit there can hide
// records or abort the process. It starts to rewrite both as it opens, so they are checked before that.
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { reader } from 'protons-runtime'
import { codeOf } from '../base/input-errors.js'
import { readJournal } from './level-journal.js'
import { isTableSound } from './level-table.js'

const NEW_TABLE_TAG = 7
/** What follows each tag in the list of files, as in LevelDB's db/version_edit.cc: `n`umbers and `t`exts. */
const FIELDS: Record<number, string> = { 1: 't', 2: 'n', 3: 'n', 4: 'n', 5: 'nt', 6: 'nn', 7: 'nnntt', 9: 'n' }

export async function isStoreSound(path: string): Promise<boolean> {
  const files = await readdir(path)
  const named = (pattern: RegExp): string[] => files.filter((file) => pattern.test(file))
  const [journals, tables, manifests] = [named(/\.log$/), named(/\.ldb$/), named(/^MANIFEST-/)]
  if (journals.length + tables.length > 0 && !files.includes('CURRENT')) return false
  // Only a store that is still being made has a list of files and no journal.
  if (journals.length === 0 && manifests.some((file) => file !== 'MANIFEST-000001')) return false

  for (const file of journals) {
    const journal = await readIfThere(path, file)
    if (journal !== undefined && readJournal(journal) === undefined) return false
  }
  const current = (await readIfThere(path, 'CURRENT'))?.toString().trim()
  const manifest = current !== undefined && manifests.includes(current) ? await readIfThere(path, current) : undefined
  const edits = manifest === undefined ? [] : readJournal(manifest)
  if (edits === undefined) return false
  // A table is synced before it is listed. Any other is the leftover of a crash.
  const listed = tablesListedIn(Buffer.concat(edits))
  for (const file of tables.filter((name) => listed.has(Number.parseInt(name)))) {
    const table = await readIfThere(path, file)
    if (table !== undefined && !isTableSound(table)) return false
  }
  return true
}

/** A process that has the store open may have just retired the file. The lock will tell. */
async function readIfThere(path: string, file: string): Promise<Buffer | undefined> {
  try {
    return await readFile(join(path, file))
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined
    throw error
  }
}

function tablesListedIn(edits: Buffer): Set<number> {
  const numbers = new Set<number>()
  const input = reader(edits)
  try {
    while (input.pos < input.len) {
      const tag = input.uint32()
      const values = Array.from(FIELDS[tag] ?? '', (kind) => (kind === 'n' ? input.uint64Number() : input.bytes()))
      if (tag === NEW_TABLE_TAG) numbers.add(Number(values[1]))
    }
  } catch {
    // A crash cut the last edit short, and LevelDB ignores it too.
  }
  return numbers
}
