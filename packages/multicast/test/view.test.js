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

describe('whether a view has all peers', () => {
  it('is so while no bucket is full', () => {
    expect(viewWith([7, 4, 2, 1]).hasAllPeers).to.equal(true)
    expect(viewWith([8, 4, 2, 1]).hasAllPeers).to.equal(false)
  })

  it('is not so where far buckets are kept narrow', () => {
    expect(viewWith([6, 7, 6, 6, 5, 4, 3, 3]).hasAllPeers).to.equal(false)
  })
})
