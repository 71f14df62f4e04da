import { expect } from 'chai'
import { View } from '../dist/routing/view.js'

function viewWith(linksPerBucket) {
  const view = new View({ settings: { bucketSize: 8 } })
  linksPerBucket.forEach((count, bucket) => {
    for (let affinity = 0; affinity < count; affinity++)
      view.add({ peer: `${bucket}/${affinity}`, bucket, affinity, isDirect: true })
  })
  return view
}

describe("a view's estimate of the network", () => {
  it('is the peers that it has, where those are all', () => {
    expect(viewWith([3, 2, 0, 1]).networkSize).to.equal(7)
  })

  it('goes by the near buckets, however few links the far ones have', () => {
    expect(viewWith([4, 4, 4, 4, 4, 4, 8, 4, 2, 1]).networkSize).to.equal(1024)
  })
})
