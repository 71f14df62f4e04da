import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ClassicLevel } from 'classic-level'
import { codeOf } from '../base/input-errors.js'
import { fillHoles } from './level-journal.js'
import { LAST_KEY, LEVEL_OPTIONS } from './level-store.js'
import { damagedBlocksIn } from './level-table.js'

const UNKNOWN_COMPRESSION = 0x7f

/**
 * Rebuilds a LevelDB from what is sound in it. LevelDB's own repair checks no checksums, so the damaged parts are first
 * given a form that it passes over. It takes no lock either: the caller must hold one.
 */
export async function repairStore(path: string): Promise<void> {
  for (const name of await readdir(path)) {
    const file = join(path, name)
    const mend = name.endsWith('.log') ? mendJournal : name.endsWith('.ldb') ? mendTable : undefined
    if (mend === undefined) continue
    const bytes = await readFile(file).catch((error: unknown) => {
      if (codeOf(error) !== 'EIO') throw error
    })
    if (bytes && mend(bytes)) await writeFile(file, bytes, { flag: 'r+', flush: true })
    else await rm(file)
  }
  await ClassicLevel.repair(path)
  // That is where it leaves the files that it has replaced.
  await rm(join(path, 'lost'), { recursive: true, force: true })
  // It keeps a table whose damage lies outside the records, and the next start would find that again.
  const level = new ClassicLevel(path, LEVEL_OPTIONS)
  await level.open()
  await level.compactRange('', LAST_KEY).finally(() => level.close())
}

function mendJournal(journal: Buffer): boolean {
  fillHoles(journal)
  return true
}

function mendTable(table: Buffer): boolean {
  const damaged = damagedBlocksIn(table)
  for (const typeAt of damaged ?? []) table[typeAt] = UNKNOWN_COMPRESSION
  return damaged !== undefined
}
