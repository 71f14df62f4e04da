/* global document */
import { expect } from 'chai'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { ROOT, startCli, stopAllClis } from '../support/cli.js'
import { until, useTestnet } from '../support/testnet.js'
import { describeInChromium } from './chromium.js'

const VEHICLES = 600
/** A vehicle this close to the map's edge may count as inside or as outside. */
const EDGE_PIXELS = 0.5

/** The map's box in the window, and where each vehicle is drawn. */
function readMap(page) {
  return page.evaluate(() => ({
    box: document.getElementById('map').getBoundingClientRect().toJSON(),
    drawn: Array.from(document.querySelectorAll('#vehicles g'), (marker) => {
      const { e: x, f: y } = marker.getScreenCTM()
      return { id: marker.dataset.id, x, y }
    }),
  }))
}

/** Where a value lies on a screen axis, going by the two drawn vehicles that are farthest apart on it. */
function scaleOf(drawn, axis, valueOf) {
  const sorted = drawn.toSorted((a, b) => a[axis] - b[axis])
  const [first, last] = [sorted[0], sorted.at(-1)]
  const pixelsPerDegree = (last[axis] - first[axis]) / (valueOf(last.id) - valueOf(first.id))
  return (value) => first[axis] + (value - valueOf(first.id)) * pixelsPerDegree
}

/** Compares the picture with all of the fleet. It takes the viewport from the picture, and not from the page's filter. */
async function compare(page, fleet, tag) {
  const { box, drawn } = await readMap(page)
  if (drawn.length < 3) return { faults: ['too few are drawn'] }
  const xOf = scaleOf(drawn, 'x', (id) => fleet.get(id).lon)
  const yOf = scaleOf(drawn, 'y', (id) => fleet.get(id).lat)
  const faults = [...fleet.values()].flatMap(({ id, lat, lon, tags }) => {
    const [x, y] = [xOf(lon), yOf(lat)]
    const inset =
      tag && !tags.includes(tag) ? -Infinity : Math.min(x - box.left, box.right - x, y - box.top, box.bottom - y)
    const marker = drawn.find((each) => each.id === id)
    if (marker === undefined) return inset > EDGE_PIXELS ? `${id} is missing` : []
    if (inset < -EDGE_PIXELS) return `${id} is not in view`
    return Math.hypot(marker.x - x, marker.y - y) < EDGE_PIXELS ? [] : `${id} is misplaced`
  })
  return { faults, drawn, ids: drawn.map(({ id }) => id).sort() }
}

describeInChromium('the fleet example', (openPage) => {
  const net = useTestnet()
  afterEach(stopAllClis)

  it('draws just the vehicles in its viewport, as they move and as it is panned and zoomed, with nothing from outside', async () => {
    const script = startCli(['--port', '0', '--vehicles', `${VEHICLES}`], {
      bin: join(ROOT, 'examples/fleet/fleet.js'),
    })
    const lastWordOf = async (pattern) => (await script.waitForLine('stdout', pattern)).split(' ').at(-1)
    const [url, address] = [await lastWordOf(/^The map/), await lastWordOf(/--bootstrap/)]
    const page = await openPage('about:blank', {
      hasTouch: true,
      reducedMotion: 'reduce',
      viewport: { width: 1000, height: 800 },
    })
    const requested = []
    for (const type of ['request', 'websocket']) page.on(type, (request) => requested.push(new URL(request.url()).host))
    await page.goto(url)

    const places = async () => (await readMap(page)).drawn
    const start = await until(async () => (await places()).at(0))
    await until(async () => !isDeepStrictEqual((await places()).at(0), start), 'a vehicle to move')
    script.child.stdin.write('\n')
    await script.waitForLine('stdout', /^Halted/)
    const fleet = new Map()
    const domain = await (await net.light({ bootstrap: [address] })).domain('fleet')
    for await (const { data } of domain.fetch('', { latest: true })) fleet.set(data.id, data)
    expect(fleet.size).to.equal(VEHICLES)

    let shown
    async function expectOthersAfter(action, tag) {
      const before = shown?.ids
      await action()
      await until(
        async () =>
          (shown = await compare(page, fleet, tag)).faults.length === 0 && !isDeepStrictEqual(shown.ids, before),
        () => `other vehicles, rightly drawn, after ${action}: ${shown.faults}`,
        { pollMs: 50 },
      )
      return shown.ids.length
    }
    const atFirst = await expectOthersAfter(() => undefined)
    expect(atFirst).to.be.below(VEHICLES / 4)

    const unmoved = shown.drawn
    await expectOthersAfter(async () => {
      await page.mouse.move(700, 450)
      await page.mouse.down()
      await page.mouse.move(400, 350, { steps: 5 })
      await page.mouse.up()
    })
    const kept = shown.drawn.find(({ id }) => unmoved.some((each) => each.id === id))
    const was = unmoved.find(({ id }) => id === kept.id)
    expect([kept.x - was.x, kept.y - was.y].map(Math.round)).to.eql([-300, -100])

    const touch = await page.context().newCDPSession(page)
    async function swipe(from, to) {
      for (const [type, columns] of Object.entries({ touchStart: from, touchMove: to, touchEnd: [] }))
        await touch.send('Input.dispatchTouchEvent', { type, touchPoints: columns.map((x, id) => ({ x, y: 400, id })) })
    }
    const panned = await expectOthersAfter(() => swipe([200], [700]))
    const pinched = await expectOthersAfter(() => swipe([300, 700], [400, 600]))
    expect(pinched).to.be.above(panned)
    const pressed = await expectOthersAfter(() => page.keyboard.press('ArrowUp'))
    expect(await expectOthersAfter(() => page.mouse.wheel(0, -200))).to.be.below(pressed)
    await expectOthersAfter(() => page.keyboard.press('-'))
    const tagged = await expectOthersAfter(() => page.selectOption('#tag', 'electric'), 'electric')
    expect(await page.textContent('#status')).to.equal(`${tagged} of ${VEHICLES} vehicles in view`)

    const peerHost = `127.0.0.1:${/tcp\/(\d+)/.exec(address)[1]}`
    expect([...new Set(requested)]).to.have.members([new URL(url).host, peerHost])
  })
})
