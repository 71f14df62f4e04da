// LevelDB skips the damaged parts of a journal in silence, and reads its tables unchecked: one wrong bit there can hide
// records or abort the process. It starts to rewrite both as it opens, so they are checked before that.
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { reader } from 'protons-runtime'
import { codeOf } from '../base/input-errors.js'
import { unlessGone } from './folders.js'
import { readJournal } from './level-journal.js'
import { damagedBlocksIn } from './level-table.js'

const NEW_TABLE_TAG = 7
/** What follows each tag in the list of files, as in LevelDB's db/version_edit.cc: `n`umbers and `t`exts. */
const FIELDS: Record<number, string> = { 1: 't', 2: 'n', 3: 'n', 4: 'n', 5: 'nt', 6: 'nn', 7: 'nnntt', 9: 'n' }

/** The names of a LevelDB's files that are damaged, and some that are missing. */
export async function damagedFilesIn(path: string): Promise<string[]> {
  const files = await readdir(path)
  const named = (pattern: RegExp): string[] => files.filter((file) => pattern.test(file))
  const [journals, tables, manifests] = [named(/\.log$/), named(/\.ldb$/), named(/^MANIFEST-/)]
  const damaged: string[] = []
  async function check(file: string, isSound: (bytes: Buffer) => boolean): Promise<void> {
    try {
      // A process that has the store open may have just retired the file. The lock will tell.
      const bytes = await unlessGone(readFile(join(path, file)))
      if (bytes === undefined || isSound(bytes)) return
    } catch (error) {
      if (codeOf(error) !== 'EIO') throw error
    }
    damaged.push(file)
  }

  if (journals.length + tables.length > 0 && !files.includes('CURRENT')) damaged.push('CURRENT')
  // Only a store that is still being made has a list of files and no journal.
  if (journals.length === 0 && manifests.some((file) => file !== 'MANIFEST-000001')) damaged.push('*.log')
  for (const file of journals) await check(file, (journal) => readJournal(journal).isSound)
  let current = ''
  await check('CURRENT', (text) => (current = text.toString().trim()).startsWith('MANIFEST-'))
  let listed = new Set<number>()
  for (const file of manifests.filter((name) => name === current)) {
    await check(file, (manifest) => {
      const { contents, isSound } = readJournal(manifest)
      listed = tablesListedIn(Buffer.concat(contents))
      return isSound
    })
  }
  // A table is synced before it is listed. Any other is the leftover of a crash.
  for (const file of tables.filter((name) => listed.has(Number.parseInt(name)))) {
    await check(file, (table) => damagedBlocksIn(table)?.length === 0)
  }
  return damaged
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
