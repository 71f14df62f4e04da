import { portOf, useTestnet } from '../../support/testnet.js'
import { bundleWithEsbuild, servePage } from '../bundles.js'

export function example(open) {
  const net = useTestnet()

  it("joins by a ws:// URL, and shows a bad filter's caret and a doubtful one's warning", async () => {
    const full = await net.full({ listen: ['ws://127.0.0.1:0'] })
    const quakes = await full.domain({ name: 'quakes', attributes: { mag: { type: 'number' } } })
    const tab = await open(await servePage(net, (await bundleWithEsbuild()).files))
    async function submit(form, text, answer) {
      await tab.fill({ [`#${form} input`]: text })
      await tab.click(`#${form} button`)
      await tab.shows('#status', answer)
    }

    await submit('join', 'ws://127.0.0.1:1/path', /only a host and a port/)
    await submit('join', `ws://127.0.0.1:${portOf(full.addresses()[0])}`, /^joined as/)
    await submit('subscribe', 'magg > 4 OR mag > 4', 'subscribed')
    await tab.shows('#warnings', /did you mean mag/)
    await submit('subscribe', 'mag > AND', /\nmag > AND\n {6}\^$/)
    await quakes.publish({ mag: 5 })
    await tab.shows('#events li', '{"mag":5}')
  })
}
