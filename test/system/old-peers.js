import { host } from '../../bench/processes.js'
import { firstReleaseFolder } from '../support/first-release.js'

const BUILD_TIMEOUT_MS = 600_000

/** Builds the first release, if need be, before the tests of a suite. */
export function useFirstRelease() {
  before(function () {
    this.timeout(BUILD_TIMEOUT_MS)
    firstReleaseFolder()
  })
}

/** Gives what starts a peer of the first release, in a process that ends with the test. */
export function useOldPeers(net) {
  useFirstRelease()
  return async (options) => {
    const process = host(new URL('peer.js', import.meta.url))
    net.afterStop(process.kill)
    return { ...process, ...(await process.call('start', firstReleaseFolder(), options)) }
  }
}
