import { expect } from 'chai'
import { serve } from '../../http/client.js'
import { until, useTestnet } from '../../support/testnet.js'
import { countdown, FIRST_COLUMN, publishNumbers, watch } from './watching.js'

const MARKUP = '<img src="x" onerror="document.title = 1"><b>bold</b>'

export function events(open) {
  const net = useTestnet()

  async function served(schema) {
    const peer = await net.full()
    return { peer, domain: await peer.domain(schema), url: await serve(net, peer) }
  }

  it('shows what a filter matches as text, and keeps the rows and the watch when the next is mistyped', async () => {
    const name = '<i>d</i>'
    const { peer, domain, url } = await served({
      name,
      attributes: { n: { type: 'integer' }, text: { type: 'string' } },
    })
    const tab = await open(url)
    await until(async () => (await tab.value('#domain')) === name)
    await watch(tab, { domain: name, filter: "txt = 'a'" })
    await tab.shows('#notices .warning', /did you mean text/)

    await watch(tab, { domain: name, filter: 'n > 10' })
    await tab.shows('#rows-note, #notices', ['', `${name} where n > 10 · the domain keeps no history`])
    await domain.publish({ n: 10, text: 'left out' })
    await domain.publish({ n: 11, text: MARKUP })
    await tab.shows(FIRST_COLUMN, '11')

    await watch(tab, { domain: name, filter: 'n > AND' })
    await tab.shows('#notices .error pre', 'n > AND\n    ^')
    await tab.shows('#filter[aria-invalid=true]', '')
    await domain.publish('{"n":12,"<u>id</u>":12345678901234567890}')
    await tab.shows('#events :is(th, td) bdi', [
      ...['n', 'text', '<u>id</u>'],
      ...['12', '', '12345678901234567890'],
      ...['11', MARKUP, ''],
    ])
    await tab.shows('#watch-state', 'live · 2 events')
    // The first watch lets go of its stream only at its next poll.
    await until(() => peer.status().subscriptions.length < 2)
    expect(peer.status().subscriptions.map(({ filter }) => filter)).to.eql(['n > 10'])
    expect(await tab.texts('main :is(img, b, i, u)')).to.eql([])

    await tab.click('#stop')
    await tab.shows('#watch-state', 'stopped · 2 events')
    await until(() => peer.status().subscriptions.length === 0)
  })

  it('says that nothing is known of a mistyped domain, and lists it only once it has an event', async () => {
    const { peer, url } = await served({ name: 'quakes' })
    const tab = await open(`${url}/#domain=qaukes`)
    await tab.shows('#notices', /The link names qaukes.*Press Watch/)
    expect(peer.status().domains.map(({ name }) => name)).to.eql(['quakes'])

    await watch(tab, { domain: 'qaukes', mode: 'view' })
    await tab.shows('#notices .error', /^nothing is known of the domain "qaukes"/)
    await watch(tab, { domain: 'qaukes' })
    await tab.shows('#watch-state', 'unknown domain · 0 events')
    await tab.shows('#notices', /^Nothing is known of the domain qaukes: .* This peer knows quakes$/)
    await tab.shows('#subscriptions bdi', 'qaukes')
    const listed = () => tab.page.$$eval('#domain-names option', (all) => all.map(({ value }) => value).join())
    expect(await listed()).to.equal('quakes')
    expect(await tab.texts(':is(#domains, #trees) h3 bdi')).to.not.include('qaukes')

    await (await peer.domain('qaukes')).publish({ n: 1 })
    await tab.shows('#watch-state, #notices', ['live · 1 event', ''])
    await until(async () => (await listed()) === 'qaukes,quakes')
  })

  it('leaves a pasted link in the URL while it waits, and then puts there the watch that starts', async () => {
    const { url } = await served({ name: 'd' })
    const tab = await open(`${url}/#domain=d`)
    await tab.shows('#watch-state', 'live · 0 events')
    const hash = () => tab.page.evaluate('location.hash')
    for (const pasted of ['#domain=other', '#domain=other&plot=n']) {
      await tab.page.evaluate(`location.hash = '${pasted}'`)
      await tab.shows('#notices', /The link names other/)
      expect(await hash()).to.equal(pasted)
      await watch(tab, { domain: 'd' })
      await tab.shows('#watch-state, #notices', ['live · 0 events', ''])
      expect(await hash()).to.equal(pasted.replace('other', 'd'))
    }
  })

  it('shows the last events at once, and pages back past the rows that it keeps', async () => {
    const { domain, url } = await served({ name: 'd', history: '1h' })
    await publishNumbers(domain, 1150)
    const tab = await open(`${url}/#domain=d`)
    await tab.shows(FIRST_COLUMN, countdown(1149, 1050))
    for (let from = 1049; from > 0; from -= 100) {
      await tab.click('#older')
      await tab.shows(FIRST_COLUMN, countdown(from, Math.max(0, from - 99)))
    }
    await tab.shows('#older[aria-disabled=true]', 'Older')
    await tab.click('#newer')
    await tab.shows(FIRST_COLUMN, countdown(149, 50))
    await domain.publish({ n: 1150 })
    await tab.click('#pause')
    await tab.shows(FIRST_COLUMN, countdown(1150, 1051))
  })

  it('shows the events since a time, the latest values, and a live view', async () => {
    const { domain, url } = await served({ name: 'd', history: { age: '1h', latestBy: ['id'] } })
    const publish = (n, id) => domain.publish(`{"n":${n},"id":${id}}`)
    // These are two keys, and one double.
    const [a, b] = ['9007199254740992', '9007199254740993']
    await publish(1, a)
    const firstMs = Date.now()
    const sinceMs = await until(() => Date.now() > firstMs && Date.now())
    await publish(2, b)
    await publish(3, a)

    const tab = await open(url)
    await watch(tab, { domain: 'd', mode: 'since', since: 'soon' })
    await tab.shows('#notices .error', /since/)
    await watch(tab, { domain: 'd', mode: 'since', since: new Date(sinceMs).toISOString() })
    await tab.shows(FIRST_COLUMN, ['3', '2'])
    await watch(tab, { domain: 'd', mode: 'since', since: 'all' })
    await tab.shows(FIRST_COLUMN, ['3', '2', '1'])
    await watch(tab, { domain: 'd', mode: 'latest' })
    await tab.shows(FIRST_COLUMN, ['3', '2'])
    await watch(tab, { domain: 'd', mode: 'view', filter: 'n < 10' })
    await tab.shows('#watch-state', 'live · 2 values')
    await publish(4, b)
    await tab.shows(FIRST_COLUMN, ['4', '3'])
    await publish(10, a)
    await tab.shows(`#watch-state, ${FIRST_COLUMN}`, ['live · 1 value', '4'])
  })

  it('opens a row to its exact JSON, publisher, time and payload, and copies them', async () => {
    const { peer, domain, url } = await served({ name: 'd', history: '1h' })
    const long = 'x'.repeat(3000)
    const json = `{"in":{"id":12345678901234567890,"9":[1.0,{}]},"he":"שלום, \\"עולם\\"","long":"${long}","payload":1}`
    await domain.publish({ n: 1 }, { payload: Uint8Array.of(0, 255, 7) })
    await domain.publish(json, { payload: Buffer.from(MARKUP) })
    const { value: stored } = await domain.fetch('', { last: 1 })[Symbol.asyncIterator]().next()

    const tab = await open(`${url}/#domain=d`)
    await tab.shows('#events tr:first-child td:nth-child(3)', '{"id":12345678901234567890,"9":[1.0,{}]}')
    await tab.click('#events tr:first-child td:nth-child(3)')
    await tab.shows('dialog[open] dd', [peer.id, new Date(stored.time).toISOString(), stored.id])
    const nested = '"in": {\n    "id": 12345678901234567890,\n    "9": [\n      1.0,\n      {}\n    ]\n  }'
    const lines = [nested, '"he": "שלום, \\"עולם\\""', `"long": "${long}"`, '"payload": 1']
    await tab.shows('dialog pre', [`{\n  ${lines.join(',\n  ')}\n}`, MARKUP])

    await tab.click('[data-action=copy][data-value=JSON]')
    await tab.shows('#copy-note', 'Copied the JSON')
    await tab.click('[data-action=close]')
    await tab.click('#filter')
    await tab.page.keyboard.down('Control')
    await tab.page.keyboard.press('v')
    await tab.page.keyboard.up('Control')
    expect(await tab.value('#filter')).to.equal(json)

    await tab.click('#events tr:last-child button')
    await tab.shows('dialog[open] :is(h3, #event-payload)', ['Data', 'Payload, 3 B as base64', 'AP8H'])
  })

  it('pauses and resumes a busy stream, plots an attribute, and keeps its state in the URL', async () => {
    const { domain, url } = await served({ name: 'a/b & c', history: '1h' })
    const tab = await open(url)
    const query = { domain: 'a/b & c', filter: "n >= 0 OR t = '#+%'", mode: 'since', since: '2h' }
    await watch(tab, query)
    await domain.publish('{"n":0,"geo":{"id":12345678901234567891}}')
    await domain.publish({ n: 1, geo: { id: -2.5 } })
    await tab.shows('#plotted option', ['nothing', 'geo.id', 'n'])
    await tab.fill({ '#plotted': 'geo.id' })
    await tab.shows('#plot .values small', ['12345678901234567891', '-2.5'])
    const heights = await tab.page.$eval('#plot path', (dots) => dots.getAttribute('d').match(/[\d.]+(?=h)/g))
    expect(heights).to.eql(['100.0', '0.0'])

    await tab.fill({ '#plotted': 'n' })
    await tab.click('#pause')
    await publishNumbers(domain, 3000, 2)
    await tab.shows('#watch-state', 'live · 3,002 events · paused, 3,000 new')
    await tab.shows(FIRST_COLUMN, ['1', '0'])
    await tab.click('#pause')
    await tab.shows(FIRST_COLUMN, countdown(3001, 2902))

    await tab.page.reload()
    const link = await tab.page.evaluate('location.href')
    for (const each of [tab, await open(link)]) {
      await each.shows('#plot .values small', ['3001', '2002'])
      for (const [field, value] of Object.entries(query)) expect(await each.value(`#${field}`)).to.equal(value)
    }
  })
}
