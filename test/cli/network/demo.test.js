import { expect } from 'chai'
import { parse } from 'csv-parse/sync'
import { readFileSync } from 'node:fs'
import { ROOT, runCli, stopAllClis } from '../../support/cli.js'

const quakes = parse(readFileSync(`${ROOT}examples/earthquakes.csv`), { columns: true })

describe('siftcast demo', () => {
  after(stopAllClis)

  it('ends by itself, with figures that agree with the file and with each other', async () => {
    const { code, stdout, stderr } = await runCli(['demo'])
    expect({ code, stderr }).to.eql({ code: 0, stderr: '' })
    const figures = (pattern) =>
      pattern
        .exec(stdout.replaceAll(/(?<=\d),(?=\d)/g, ''))
        .slice(1)
        .map(Number)
    const count = (wants) => quakes.filter(wants).length

    const received = [...stdout.matchAll(/(\d+) ✓/g)].map(([, events]) => Number(events))
    expect(received).to.eql([
      count(({ mag }) => mag >= 4.5),
      count(({ mag, depth }) => mag >= 4.5 && depth > 100),
      count(({ mag, place }) => mag >= 5 && /Taiwan$/.test(place)),
      count(({ mag, net }) => mag >= 2 && net === 'hv'),
      count(({ type }) => type === 'quarry blast'),
    ])
    expect(stdout).to.match(/\(root\)\n +[├└]─ [A-H]/)

    const [copies, ...parts] = figures(/siftcast +█+ (\d+)\s+(\d+) to roots \+ (\d+) to backups \+ (\d+) down/)
    expect(parts[0] + parts[1] + parts[2]).to.equal(copies)
    const [flooded, links] = figures(/flooding +█+ (\d+)[^]*?(\d+) links/)
    expect(links).to.be.within(7, 28)
    expect(flooded).to.equal(quakes.length * (2 * links - 7))
    for (const line of stdout.split('\n')) expect(line).to.have.length.at.most(80)
  })
})
