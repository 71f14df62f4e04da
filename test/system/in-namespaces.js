import { stopAllClis } from '../support/cli.js'
import { obstacleToNamespaces, removeNamespaces } from '../support/namespaces.js'
import { Member } from './member.js'
import { Traffic } from './traffic.js'

const TIMEOUT_MS = 180_000
export const PORT = 4710
export const LISTENING = { listen: [`0.0.0.0:${PORT}`] }

/** The peers and the traffic of one test. */
class Scene {
  traffic = new Traffic()
  #members = []

  /** Starts a peer on a machine. It joins through the peer that listens on the machine `through`, if any. */
  async start({ seed, machine, through }, options = {}) {
    const member = new Member({ seed, machine }, options)
    this.#members.push(member)
    await member.start(through && { address: `${through.address}:${PORT}` })
    return member
  }

  async stop() {
    this.traffic.stop()
    await Promise.all(this.#members.map((member) => member.kill()))
  }
}

/** A `describe` whose tests make network namespaces, and find a new `this.scene`. All of it is gone after each test. */
export function describeInNamespaces(title, body) {
  const obstacle = obstacleToNamespaces()
  if (obstacle !== undefined && !process.env.CI) return describe.skip(`${title} (skipped: ${obstacle})`, body)
  return describe(title, function () {
    this.timeout(TIMEOUT_MS)
    before(() => {
      if (obstacle !== undefined) throw new Error(`CI may not skip these tests, and ${obstacle}`)
    })
    beforeEach(function () {
      this.scene = new Scene()
    })
    afterEach(function () {
      return Promise.all([this.scene.stop(), stopAllClis()]).finally(removeNamespaces)
    })
    body()
  })
}
