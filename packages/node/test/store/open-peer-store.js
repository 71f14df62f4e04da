import { cryptographyOf, identityOf } from '../../dist/keys/identity.js'
import { openDataDirectory } from '../../dist/store/data-directory.js'

/** The store of a data directory, with no peer around it. */
export async function openPeerStore(path, options) {
  const cryptography = cryptographyOf(identityOf(new Uint8Array(32)))
  return (await openDataDirectory(path)).openPeerStore({ cryptography, ...options })
}
