import { expect } from 'chai'
import { connect } from 'node:net'
import { collect, until, useTestnet, watch } from '../support/testnet.js'

describe('a peer that nobody can dial', () => {
  const net = useTestnet()

  it('works as a light peer, and turns full once its announced address leads to it', async () => {
    const first = await net.full()
    const listen = await net.closedAddress()
    let isForwarding = false
    const router = await net.server((caller) => {
      if (!isForwarding) return caller.destroy()
      const callee = connect({ host: '127.0.0.1', port: Number(listen.split(':')[1]) })
      callee.on('error', () => undefined).on('close', () => caller.destroy())
      caller.on('close', () => callee.destroy())
      caller.pipe(callee).pipe(caller)
    })
    const hidden = await net.launch({ listen: [listen], announce: [router.address], bootstrap: first.addresses() })
    const { warnings } = watch(hidden)
    await hidden.ready()
    const { message } = await until(() => warnings.find(({ kind }) => kind === 'undialable'))
    expect(message).to.include(`/tcp/${router.port}`)
    expect(hidden.status().full).to.be.false

    const domains = await Promise.all([first, hidden].map((peer) => peer.domain('d')))
    const seen = await Promise.all(domains.map(async (domain) => collect(await domain.subscribe())))
    await Promise.all(domains.map((domain, n) => domain.publish({ n })))
    for (const each of seen) expect(await each.numbers(2)).to.have.members([0, 1])
    expect(hidden.status().logs).to.be.empty

    isForwarding = true
    await until(() => hidden.status().full && first.status().links.some((link) => link.full && link.neighbour))
    const newcomer = await net.light({ bootstrap: [router.address] })
    await (await newcomer.domain('d')).publish({ n: 2 })
    for (const each of seen) expect(await each.numbers(3)).to.have.members([0, 1, 2])
    expect(hidden.status().logs).not.to.be.empty
  })
})
