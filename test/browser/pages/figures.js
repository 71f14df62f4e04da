import { expect } from 'chai'
import { isDeepStrictEqual } from 'node:util'
import { defineSchema } from '../../../index.js'
import { serve } from '../../http/client.js'
import { withRelays } from '../../support/relay-status.js'
import { collect, until, useTestnet } from '../../support/testnet.js'
import { publishNumbers } from './watching.js'

const PHONE = { width: 360, height: 700 }
const schema = defineSchema({
  name: '<i>d</i>',
  attributes: { n: { type: 'integer', intervals: [5, 10] }, text: { type: 'string' } },
  indices: [['n']],
})

/** What the drawings say of each cell's tree. */
function drawnTrees({ page }) {
  return page.$$eval('#trees figure', (figures) =>
    figures.flatMap((figure) =>
      [...figure.querySelectorAll('figcaption code')].map((cell) => ({
        cell: cell.textContent,
        root: figure.querySelector('.ring') !== null,
        parent: figure.querySelector('.parent')?.dataset.peer ?? null,
        children: [...figure.querySelectorAll('.child')].map((child) => child.dataset.peer).sort(),
        subscriptions: parseInt(figure.querySelector('.local text')?.textContent ?? '0'),
      })),
    ),
  )
}

function trueTrees(peer) {
  return peer.status().trees.map(({ description, root, parent = null, children, subscriptions }) => {
    return { cell: description, root, parent, children: children.map((child) => child.peer).sort(), subscriptions }
  })
}

const inOrder = (trees) => trees.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)))

const overflowOf = ({ page }) => page.$eval('html', (root) => root.scrollWidth - root.clientWidth)

export function figures(open) {
  const net = useTestnet()

  it('shows the true trees, neighbours and counts, loads nothing from elsewhere, and fits a phone', async () => {
    const [peer, other] = await net.grow(2)
    const domain = await peer.domain(schema)
    const light = await net.light()
    const here = collect(await domain.subscribe('n < 5'))
    for (const each of [other, light]) collect(await (await each.domain(schema.name)).subscribe('n >= 5'))
    await publishNumbers(domain, 12)
    await here.numbers(5)

    const url = await serve(net, peer)
    const tab = await open(url, PHONE)
    await tab.shows('#state', 'Online')
    // The page draws what it last polled, and a tree may have changed since.
    const trees = await until(async () => {
      const drawn = inOrder(await drawnTrees(tab))
      return isDeepStrictEqual(drawn, inOrder(trueTrees(peer))) && drawn
    }, 'the true trees to be drawn')
    expect(trees.flatMap(({ children }) => children)).to.include(light.status().peer)
    await tab.shows('#trees h3 bdi', '<i>d</i>')

    const links = await tab.page.$$eval('#links .peer', (all) => all.map((each) => [each.dataset.peer, each.className]))
    expect(links).to.eql([
      [other.id, 'peer full'],
      [light.status().peer, 'peer light'],
    ])
    expect((await tab.texts('.rate p:first-child')).slice(0, 2)).to.eql(['Published12 in all', 'Delivered5 in all'])
    expect(await tab.texts('#health div')).to.include.members(['Lag0 entries', 'Gaps0', 'Recovery window60 s'])

    const loaded = await tab.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name))
    expect(new Set(loaded.map((name) => new URL(name).origin))).to.eql(new Set([url]))
    expect(await overflowOf(tab)).to.equal(0)
  })

  it('shows unreachable peers, relayed links and the bytes relayed for others', async () => {
    const tab = await open(await serve(net, withRelays(await net.full())), PHONE)
    await tab.shows('#links :is(.peer, small)', [
      ...['astray', 'unreachable'],
      ...['behind', 'full, through middle'],
      ...['middle', 'full'],
    ])
    await tab.shows('#links p:has(code)', 'Relayed by peer-middle')
    await tab.shows('#links-note', '2 full, 0 light; 2.4 MiB relayed for others')
    expect(await overflowOf(tab)).to.equal(0)
  })

  it("shows a domain's schema, history, missing holders, and the backlog of its groups", async () => {
    const peer = await net.full()
    const jobs = await peer.domain({ name: 'jobs', version: 4, attributes: { n: { type: 'integer' } }, history: '1h' })
    await (await jobs.consume('n >= 2', { group: 'workers' })).close()
    await publishNumbers(jobs, 7)

    const tab = await open(await serve(net, peer))
    await tab.shows('#domains h3 small', 'schema version 4')
    await tab.shows('#domains dd', /^7 events, .* from .*\nage 1h\nOnly 1 of 2 for home \d/)
    await tab.shows('#domains td', ['workers', 'n >= 2', '0', '5', '0', '0'])
    expect(JSON.parse((await tab.texts('#domains pre'))[0])).to.eql(JSON.parse(jobs.schema.text))
    await net.full()
    await tab.shows('#domains dd', /2 for each cell, and none is missing/)
    await tab.click('#domains h3 button')
    await tab.shows('#domains dd', [])
  })

  it('is worked by keyboard with nothing left to hovering, and passes axe-core in both themes on a phone', async () => {
    const peer = await net.full()
    const domain = await peer.domain({ name: 'd', attributes: { n: { type: 'integer' } }, history: '1h' })
    await net.light()
    await (await domain.consume('', { group: 'workers' })).close()
    await domain.publish({ n: 1, text: 'long '.repeat(50) }, { payload: Buffer.from('hello') })
    const tab = await open(`${await serve(net, peer)}/#domain=d&filter=m+IS+NULL&plot=n`, PHONE)
    await tab.shows('#events td:nth-child(2)', '1')
    await tab.shows('#domains td:first-child', 'workers')

    const { keyboard } = tab.page
    async function tabTo(selector) {
      for (let presses = 0; presses < 20; presses++) {
        await keyboard.press('Tab')
        if (await tab.page.evaluate((target) => globalThis.document.activeElement.matches(target), selector)) return
      }
      throw new Error(`the Tab key does not lead to ${selector}`)
    }
    await tabTo('#meanings summary')
    await keyboard.press('Enter')
    await tab.shows('#meanings[open] dd', /How long a fault may last/)
    await tabTo('#filter')
    await keyboard.type(' AND')
    await keyboard.press('Enter')
    await tab.shows('#notices .error pre', /\^$/)
    await tabTo('#events button')
    // The focus stays on its row while others arrive.
    await domain.publish({ n: 2 })
    await tab.shows('#events td:nth-child(2)', ['2', '1'])
    await keyboard.press('Enter')
    await tab.shows('dialog[open] #event-payload', 'hello')
    expect(await tab.violations()).to.eql([])
    await keyboard.press('Escape')
    await tab.shows('dialog[open]', [])

    await tab.page.$$eval('details', (all) => all.forEach((details) => (details.open = true)))
    expect(await tab.violations()).to.eql([])
    expect(await tab.texts('body [title], body title')).to.eql([])
    expect(await overflowOf(tab)).to.equal(0)
  })
}
