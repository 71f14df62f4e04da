import { expect } from 'chai'
import { Joining } from '../../dist/network/joining.js'

describe('the wait for a network', () => {
  const messageOf = (bootstrap, discovers) =>
    new Joining(bootstrap, 1, () => undefined, discovers).wait().catch(({ code, message }) => `${code} ${message}`)

  it('says what to check when discovery finds nobody, beside what each address did', async () => {
    expect(await messageOf([], true)).to.match(/^ERR_NO_NETWORK .*discovery found no peer.*network key.*5353/)
    expect(await messageOf(['/dns/a/tcp/1'], true)).to.match(/\/dns\/a\/tcp\/1 does not answer.*; and discovery/)
    expect(await messageOf([], false)).not.to.include('discovery')
  })
})
