import { buildSync } from 'esbuild'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { FOR_NODE } from '../../scripts/bundle-options.js'
import { ROOT } from './cli.js'

/** The path of a program as one file, which starts in half the time. For those that a test starts very often. */
export function bundled(url) {
  const source = fileURLToPath(url)
  const path = join(ROOT, '.cache', 'programs', basename(source))
  const { outputFiles } = buildSync({ ...FOR_NODE, entryPoints: [source], write: false })
  mkdirSync(dirname(path), { recursive: true })
  // Another test may be starting it.
  writeFileSync(`${path}.${process.pid}`, outputFiles[0].contents)
  renameSync(`${path}.${process.pid}`, path)
  return path
}
