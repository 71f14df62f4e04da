// Runs the README's siftcast commands and its program as they are written. It needs port 4710, so it is not a test.
// CI runs `npm test` itself, and check-install.sh packs and installs.
import assert from 'node:assert/strict'
import { execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { cleanEnvironment, ROOT } from '../test/support/cli.js'

const TIMEOUT_MS = 60_000
const options = { cwd: ROOT, env: cleanEnvironment() }
const readme = readFileSync(new URL('../README.md', import.meta.url), 'utf8')
const blocks = (language) =>
  [...readme.matchAll(/```(\w+)\n(.*?)```/gs)].flatMap(([, tag, code]) => (tag === language ? code : []))
const commands = blocks('sh').flatMap((block) =>
  block.split('\n').filter((line) => /^(npx siftcast|npm start)/.test(line)),
)

function run(command, input = '') {
  console.log(`$ ${command}`)
  return execSync(command, { ...options, input, timeout: TIMEOUT_MS, encoding: 'utf8', stdio: 'pipe' })
}

const running = []

/** Starts a command that runs until Ctrl-C, in a process group of its own as a terminal would. */
function start(command) {
  console.log(`$ ${command}`)
  const child = spawn(command, { ...options, shell: true, detached: true })
  running.push(child)
  const watchdog = setTimeout(() => process.kill(-child.pid, 'SIGKILL'), 5 * TIMEOUT_MS)
  child.on('close', () => clearTimeout(watchdog))
  return child
}

async function lineOf(stream, pattern) {
  for await (const line of createInterface(stream)) if (pattern.test(line)) return line
  assert.fail(`no line matched ${pattern}`)
}

try {
  let firstEvent, firstJob
  for (const command of commands) {
    if (command.includes('siftcast node')) {
      await lineOf(start(command).stderr, /^ready/)
    } else if (command.includes('siftcast sub')) {
      const { stdout, stderr } = start(command)
      if (command.includes('--exec')) firstJob = lineOf(stdout, /^\s*\d+$/)
      else firstEvent = lineOf(stdout, /^\{/)
      await lineOf(stderr, /^subscribed/)
    } else if (command.includes('siftcast serve')) {
      await lineOf(start(command).stderr, /^serving/)
    } else if (command.includes('siftcast query') && !command.includes('--file')) {
      await lineOf(start(command).stderr, /^subscribed/)
    } else {
      const output = run(command)
      if (command.includes('--attach')) assert.equal(Number(await firstJob), '{"name":"map"}\n'.length)
      else if (command.includes('siftcast pub')) assert.ok(JSON.parse(await firstEvent).mag >= 6)
      else if (command.includes('siftcast remove')) assert.equal(run('npx siftcast fetch fleet --latest'), '')
      else assert.notEqual(output, '')
    }
  }
  assert.ok(firstEvent, 'the README has a three-terminal example')
  assert.match(run('node --input-type=module', blocks('js')[0]), /mag: 5.1/)
} finally {
  for (const child of running
    .reverse()
    .filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null)) {
    process.kill(-child.pid, 'SIGINT')
    child.stdout.resume()
    child.stderr.resume()
    await once(child, 'close')
  }
}
