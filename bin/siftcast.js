#!/usr/bin/env node
// Runs the command line from its bundle, which loads in a fraction of the time that its hundreds of modules take.
import { statSync } from 'node:fs'

const root = new URL('..', import.meta.url)
const modifiedMs = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? -Infinity

// In a clone, a bare `tsc -b` or a new lock file outdates the bundle. An installed package has none of these files.
const INPUTS = [
  'packages/schema/tsconfig.tsbuildinfo',
  'packages/multicast/tsconfig.tsbuildinfo',
  'packages/node/tsconfig.tsbuildinfo',
  'package-lock.json',
]
const isBundleCurrent = modifiedMs('dist/main.js') > Math.max(...INPUTS.map(modifiedMs))

const entry = isBundleCurrent
  ? new URL('dist/main.js', root)
  : new URL('cli/main.js', import.meta.resolve('@siftcast/node'))
const { main } = await import(entry.href)

await main(process.argv.slice(2), new URL('package.json', root))
