import { expect } from 'chai'
import { startCli, stopAllClis } from '../support/cli.js'
import { collect, range, until, useTestnet } from '../support/testnet.js'
import { bundleLibrary, bundleProgram, bundleWithEsbuild, bundleWithVite, servePage } from './bundles.js'
import { describeInChromium } from './chromium.js'

const ANY_WEBSOCKET = '/ip4/127.0.0.1/tcp/0/ws'

let bundles
const bundled = () => (bundles ??= Promise.all([bundleWithEsbuild(), bundleWithVite()]))

describe('the package in a bundler', () => {
  it('needs no Node.js module with esbuild or Vite', async () => {
    // esbuild fails on such a module, and Vite warns that it left one out.
    for (const { warnings } of await bundled()) expect(warnings).to.eql([])
  })
})

describeInChromium('the example page', (openPage) => {
  const net = useTestnet()
  afterEach(stopAllClis)

  const serve = async (files) => openPage(await servePage(net, files))

  async function openExample({ files }) {
    const page = await serve(files)
    return {
      listed: async () => (await page.locator('#events li').allTextContents()).reverse(),
      async whilePaused(work) {
        const session = await page.context().newCDPSession(page)
        await session.send('Debugger.enable')
        await Promise.all([
          new Promise((paused) => session.once('Debugger.paused', paused)),
          session.send('Debugger.pause'),
        ])
        await work()
        await session.detach()
      },
      /** Sends a form, and gives what the page says when that is done. */
      async submit(form, text) {
        await page.fill(`#${form} input`, text)
        await page.click(`#${form} button`)
        await page.waitForSelector(`#${form} button:enabled`)
        return page.textContent('#status')
      },
    }
  }

  it('gets exactly its events from the command line, publishes back, and outlives its full peer', async () => {
    const survivor = await net.full({ listen: [ANY_WEBSOCKET] })
    const doomed = startCli(['node', '--listen', ANY_WEBSOCKET, '--bootstrap', survivor.addresses()[0]])
    const publisher = startCli(['pub', 'quakes', '--bootstrap', survivor.addresses()[0]])
    const example = await openExample((await bundled())[0])
    await doomed.waitForLine('stderr', /^ready/)

    // The page is told of one peer alone, and has to find the other by itself.
    const pageId = /^joined as (\S+)$/.exec(await example.submit('join', doomed.lines('stdout')[0]))[1]
    expect(await example.submit('subscribe', 'mag >= 4.5')).to.equal('subscribed')
    const quakes = range(300).map((n) => ({ n, mag: ((n * 7) % 20) / 2 }))
    const linesOf = (events) => events.map((event) => JSON.stringify(event))
    const send = (from, to) => publisher.child.stdin.write(`${linesOf(quakes.slice(from, to)).join('\n')}\n`)
    const strong = (to) => linesOf(quakes.slice(0, to).filter(({ mag }) => mag >= 4.5))
    const listedAtLeast = (count) => until(async () => (await example.listed()).length >= count)

    send(0, 100)
    await listedAtLeast(strong(100).length)
    const served = survivor.status().trees.flatMap(({ index, children }) => (index === 'home' ? children : []))
    expect(
      served.filter(({ full }) => !full),
      'the page is served by the doomed peer',
    ).to.be.empty

    // The page stands still meanwhile, so it surely has no peer when the last events are acknowledged.
    await example.whilePaused(async () => {
      send(100, 200)
      await doomed.stop('SIGKILL')
      send(200, 300)
      publisher.child.stdin.end()
      expect((await publisher.exited).code).to.equal(0)
    })
    await listedAtLeast(strong(300).length)

    const reply = '{"mag":9,"place":"<b>Überall</b>"}'
    const heard = collect(await (await survivor.domain('quakes')).subscribe('place IS NOT NULL'))
    expect(await example.submit('publish', reply)).to.equal('published')
    await heard.numbers(1)
    expect(heard.events[0]).to.include({ json: reply, publisher: pageId })
    await listedAtLeast(strong(300).length + 1)
    expect(await example.listed()).to.eql([...strong(300), reply])
  })

  it('can page a history, remove a value, let one expire and count them', async () => {
    const full = await net.full({ listen: [ANY_WEBSOCKET] })
    await full.domain({ name: 'fleet', version: 3, history: { age: '1h', latestBy: ['id'] } })
    const page = await serve(await bundleLibrary())
    const seen = await page.evaluate(async (bootstrap) => {
      const peer = await (await import('/siftcast.js')).createPeer({ bootstrap })
      const fleet = await peer.domain('fleet')
      const fetchAll = (options) => Array.fromAsync(fleet.fetch('', options))
      const idsOf = async (options) => (await fetchAll(options)).map(({ data }) => data.id).join('')
      for (const id of 'abcd') await fleet.publish({ id })
      const [{ cursor, schemaVersion }] = await fetchAll({ last: 2 })
      const before = await idsOf({ last: 1, before: cursor })
      await fleet.remove({ id: 'a' })
      await fleet.publish({ id: 'b' }, { ttlMs: 1 })
      let latest = 'b'
      for (let reads = 0; reads < 100 && latest.includes('b'); reads++) latest = await idsOf({ latest: true })
      const { events } = await fleet.info()
      await peer.stop()
      return { schemaVersion, before, latest, events }
    }, full.addresses())
    expect(seen).to.eql({ schemaVersion: 3, before: 'b', latest: 'cd', events: 6 })
  })

  it('can run a query, whose window closes on a quiet stream', async () => {
    const full = await net.full({ listen: [ANY_WEBSOCKET] })
    const page = await serve(await bundleLibrary())
    const result = await page.evaluate(async (bootstrap) => {
      const peer = await (await import('/siftcast.js')).createPeer({ bootstrap })
      const query = peer.query('SELECT MAX(mag) AS worst FROM quakes WINDOW 100ms', { time: 'at', latenessMs: 100 })
      await query.ready
      const quakes = await peer.domain('quakes')
      await Promise.all([3, 5, 4].map((mag) => quakes.publish({ mag, at: mag })))
      const { value } = await query[Symbol.asyncIterator]().next()
      await peer.stop()
      return value
    }, full.addresses())
    expect(result).to.eql({ worst: 5 })
  })

  it("takes await using, the browser's own or compiled for one with no Symbol.asyncDispose", async () => {
    const full = await net.full({ listen: [ANY_WEBSOCKET] })
    for (const target of ['esnext', 'es2022']) {
      const page = await serve(await bundleProgram('test/system/programs/disposing.ts', target))
      const seen = await page.evaluate(
        async ([bootstrap, lacksSymbol]) => {
          const Native = Symbol
          const get = (_, name) => (name === 'asyncDispose' ? undefined : Native[name])
          if (lacksSymbol) globalThis.Symbol = new Proxy((text) => Native(text), { get })
          return (await import('/program.js')).dispose({ bootstrap })
        },
        [full.addresses(), target !== 'esnext'],
      )
      expect(seen).to.equal('52.5, view ended, subscription ended, ERR_STOPPED')
    }
  })

  it('can keep a view, and change its filter', async () => {
    const full = await net.full({ listen: [ANY_WEBSOCKET] })
    await full.domain({ name: 'fleet', history: { age: '1h', latestBy: ['id'] } })
    const page = await serve(await bundleLibrary())
    const seen = await page.evaluate(async (bootstrap) => {
      const peer = await (await import('/siftcast.js')).createPeer({ bootstrap })
      const fleet = await peer.domain('fleet')
      await fleet.publish({ id: 'a', x: 1 })
      const view = await fleet.view('x < 5')
      const steps = [() => fleet.publish({ id: 'a', x: 9 }), () => view.setFilter('x > 5')]
      const changes = []
      for await (const { type, event } of view) {
        if (changes.push(`${type} ${event.data.x}`) > steps.length) break
        await steps[changes.length - 1]()
      }
      await peer.stop()
      return changes
    }, full.addresses())
    expect(seen).to.eql(['enter 1', 'leave 1', 'enter 9'])
  })

  it('also runs as Vite builds it', async () => {
    const full = await net.full({ listen: [ANY_WEBSOCKET] })
    const example = await openExample((await bundled())[1])
    expect(await example.submit('join', full.addresses()[0])).to.match(/^joined/)
    expect(await example.submit('subscribe', 'mag >')).to.match(/\^$/)
    expect(await example.submit('subscribe', 'mag > 1')).to.equal('subscribed')
    await (await full.domain('quakes')).publish({ mag: 2 })
    await until(async () => (await example.listed()).join() === '{"mag":2}')
  })
})
