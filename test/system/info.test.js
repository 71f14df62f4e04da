import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { runCli } from '../support/cli.js'
import { failureOf, range, useTestnet, watch } from '../support/testnet.js'

describe('info and a dry run, on real peers', () => {
  const net = useTestnet()
  const FIRST = { name: 'chat', attributes: { n: { type: 'integer', required: true } }, history: { age: '7d' } }
  const SECOND = { name: 'chat', version: 2, attributes: { n: 'string' } }

  async function chat() {
    const peer = await net.full()
    const domain = await peer.domain(defineSchema(FIRST))
    await Promise.all(range(1200).map((n) => domain.publish({ n })))
    return { peer, domain, run: (...args) => runCli([...args, '--bootstrap', peer.addresses()[0]]) }
  }

  it('tell the command line what is kept, what would go, and what has gone', async () => {
    const { domain, run } = await chat()
    const file = join(await net.folder(), 'second.json')
    await writeFile(file, JSON.stringify(SECOND))
    const [text, json, dry] = await Promise.all([
      run('info', 'chat'),
      run('info', 'chat', '--json'),
      run('schema', 'announce', file, '--dry-run'),
    ])

    const info = await domain.info()
    const bytes = info.bytes.toLocaleString('en-US')
    expect(JSON.parse(json.stdout)).to.eql(JSON.parse(JSON.stringify(info)))
    expect(text.stdout.replace(/ {2,}/g, '|').split('\n')).to.eql([
      'schema|version 1',
      'events|1,200',
      `bytes|${bytes}`,
      `oldest|${new Date(info.oldest).toISOString()}`,
      `newest|${new Date(info.newest).toISOString()}`,
      `lacks a holder|${info.lacking[0].cell}: 1 holder of 2`,
      '',
    ])
    const loss = `all history goes: 1,200 events in ${bytes} bytes. Holders keep it hidden for 1d, and a higher version with history brings it back`
    const broken = 'for readers typed by version 1, "n" may be missing, or of type string, not integer'
    expect([dry.code, ...dry.stdout.split('\n')]).to.eql([
      0,
      'differences from version 1:',
      '  version: 1 -> 2',
      '  attributes.n.type: "integer" -> "string"',
      '  attributes.n.required: true -> none',
      '  history: {"age":"7d"} -> none',
      'history that would go:',
      `  ${loss}`,
      'what would break for typed readers:',
      `  ${broken}`,
      '',
    ])
    expect(info.schemaVersion).to.equal(1)

    const real = await run('schema', 'announce', file)
    for (const warning of [loss, broken]) expect(real.stderr).to.include(`warning: version 2 of chat: ${warning}\n`)
    const [after, late] = await Promise.all([
      run('info', 'chat'),
      writeFile(file, JSON.stringify(FIRST)).then(() => run('schema', 'announce', file, '--dry-run')),
    ])
    expect(after.stdout).to.match(/^history +hidden until 20.+\nevents +1,200$/m)
    expect(late.stdout).to.include('\n  the hidden history comes back: 1,200 events\n')
    expect([late.code, late.stderr]).to.eql([2, `error: ${file} would not be announced; give it a version above 2\n`])
  })

  it('tell a program the same, on the console if it does not listen', async () => {
    const { peer, domain } = await chat()
    const { change } = await domain.info({ next: defineSchema(SECOND) })
    expect(change.losses[0]).to.include('1,200 events')
    expect((await failureOf(domain.info({ next: defineSchema({ name: 'other' }) }))).code).to.equal('ERR_USAGE')
    expect((await failureOf(domain.info({ signal: AbortSignal.abort() }))).name).to.equal('AbortError')

    const printed = []
    const { warn } = console
    console.warn = (line) => printed.push(line)
    try {
      await peer.domain(defineSchema(SECOND))
      const { warnings } = watch(peer)
      await peer.domain(defineSchema({ ...FIRST, version: 3 }))
      expect(warnings.map(({ kind }) => kind)).to.eql(['schemaChange', 'schemaChange'])
    } finally {
      console.warn = warn
    }
    expect(printed.slice(1)).to.eql(
      [...change.losses, ...change.breaks].map((line) => `siftcast: version 2 of chat: ${line}`),
    )
  })
})
