import { expect } from 'chai'
import { defineSchema } from '../../index.js'
import { serveHttp } from '../../packages/node/dist/http/server.js'
import { serve } from '../http/client.js'
import { withRelays } from '../support/relay-status.js'
import { collect, range, until, useTestnet } from '../support/testnet.js'
import { describeInChromium } from './chromium.js'

const MARKUP = '<img src="x" onerror="document.title = 1"><b>bold</b>'
const schema = defineSchema({
  name: '<i>d</i>',
  attributes: { n: { type: 'integer', intervals: [5, 10] }, text: { type: 'string' } },
  indices: [['n']],
})

/** What the drawings say of each cell's tree. */
function drawnTrees(page) {
  return page.$$eval('#trees figure', (figures) =>
    figures.flatMap((figure) =>
      [...figure.querySelectorAll('figcaption code')].map((cell) => ({
        cell: cell.textContent,
        root: figure.querySelector('.ring') !== null,
        parent: figure.querySelector('.parent')?.dataset.peer,
        children: [...figure.querySelectorAll('.child')].map((child) => child.dataset.peer).sort(),
        subscriptions: parseInt(figure.querySelector('.local text')?.textContent ?? '0'),
      })),
    ),
  )
}

async function watch(page, filter) {
  await page.getByLabel('Filter').fill(filter)
  await page.getByRole('button', { name: 'Watch' }).click()
}

describeInChromium('the dashboard', (openPage) => {
  const net = useTestnet()

  it('shows the true trees, neighbours and counts, loads nothing from elsewhere, and fits a phone', async () => {
    const [peer, other] = await net.grow(2)
    const domain = await peer.domain(schema)
    const light = await net.light()
    const here = collect(await domain.subscribe('n < 5'))
    for (const each of [other, light]) collect(await (await each.domain(schema.name)).subscribe('n >= 5'))
    await Promise.all(range(12).map((n) => domain.publish({ n })))
    await here.numbers(5)

    const url = await serve(net, peer)
    const page = await openPage(url, { viewport: { width: 360, height: 700 } })
    await page.getByText('Online', { exact: true }).waitFor()
    const trees = peer.status().trees.map(({ description, root, parent, children, subscriptions }) => {
      return { cell: description, root, parent, children: children.map((child) => child.peer).sort(), subscriptions }
    })
    expect(trees.flatMap(({ children }) => children)).to.include(light.status().peer)
    expect(await drawnTrees(page)).to.have.deep.members(trees)
    expect(await page.textContent('#trees h3')).to.include('<i>d</i>')

    const links = await page.$$eval('#links .peer', (all) => all.map((each) => [each.dataset.peer, each.className]))
    expect(links).to.eql([
      [other.id, 'peer full'],
      [light.status().peer, 'peer light'],
    ])
    const totals = await page.locator('.rate p:first-child').allTextContents()
    expect(totals.slice(0, 2)).to.eql(['Published12 in all', 'Delivered5 in all'])
    const health = await page.locator('#health div').allTextContents()
    expect(health).to.include.members(['Lag0 entries', 'Gaps0', 'Recovery window60 s'])

    const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))
    expect(new Set(loaded.map((name) => new URL(name).origin))).to.eql(new Set([url]))
    expect(await page.$eval('html', (root) => root.scrollWidth)).to.equal(360)
  })

  it('shows unreachable peers, relayed links and the bytes relayed for others', async () => {
    const page = await openPage(await serve(net, withRelays(await net.full())), {
      viewport: { width: 360, height: 700 },
    })
    await page.getByText('Online', { exact: true }).waitFor()
    expect(await page.locator('#links :is(.peer, small)').allTextContents()).to.eql([
      ...['astray', 'unreachable'],
      ...['behind', 'full, through middle'],
      ...['middle', 'full'],
    ])
    expect(await page.textContent('#links-note')).to.equal('2 full, 0 light; 2.4 MiB relayed for others')
    expect(await page.$eval('html', (root) => root.scrollWidth)).to.equal(360)
  })

  it('shows what a typed filter matches as text, and its mistakes in place, behind a token', async () => {
    const peer = await net.full()
    const domain = await peer.domain(schema)
    const server = await serveHttp(peer, { address: '0', token: 'secret' })
    net.afterStop(() => server.close())
    const page = await openPage(server.url, { httpCredentials: { username: '', password: 'secret' } })
    await until(async () => (await page.getByLabel('Domain').inputValue()) === schema.name)

    await watch(page, 'n > AND')
    expect(await page.textContent('#notices .error pre')).to.equal('n > AND\n    ^')
    expect(await page.getByLabel('Filter').getAttribute('aria-invalid')).to.equal('true')
    await watch(page, "txt = 'a'")
    expect(await page.textContent('#notices .warning')).to.match(/did you mean text/)

    await watch(page, 'n > 10')
    await until(
      () =>
        peer
          .status()
          .subscriptions.map(({ filter }) => filter)
          .join() === 'n > 10',
    )
    await page.getByText('Waiting for an event').waitFor()
    await domain.publish({ n: 10, text: 'left out' })
    await domain.publish({ n: 11, text: MARKUP })
    await domain.publish('{"n":12,"<u>id</u>":12345678901234567890}')
    await page.getByText('live · 2 events').waitFor()
    const table = await page.$$eval('#events tr', (rows) =>
      rows.map((row) => [...row.cells].slice(1, -1).map((cell) => cell.textContent)),
    )
    expect(table).to.eql([
      ['n', 'text', '<u>id</u>'],
      ['12', '', '12345678901234567890'],
      ['11', MARKUP, ''],
    ])
    expect(await page.locator('main :is(img, b, i, u), #notices *').count()).to.equal(0)

    await server.close()
    expect(await page.textContent('#notices .error')).to.match(/stopping/)
    await page.getByText('No answer from the peer').waitFor()
  })
})
