// The long mode of every fuzzer. SIFTCAST_FUZZ_RUNS sets its length, and SIFTCAST_FUZZ_SEED gives it other inputs.
import Mocha from 'mocha'
import { fileURLToPath } from 'node:url'

const FILES = [
  'fuzz.test.js',
  ...['filter', 'operators', 'first-release', 'schema'].map((name) => `../../packages/schema/test/${name}.test.js`),
]

process.env.SIFTCAST_FUZZ_RUNS ??= '50000'
const mocha = new Mocha({ reporter: 'dot', timeout: 20 * Number(process.env.SIFTCAST_FUZZ_RUNS) + 60_000 })
for (const file of FILES) mocha.addFile(fileURLToPath(new URL(file, import.meta.url)))
await mocha.loadFilesAsync()
mocha.run((failures) => (process.exitCode = failures === 0 ? 0 : 1))
