/** What a bad disk does to synced bytes. Each is given the disk, the name of a file with bytes in it, and randomness. */
export const DAMAGES = {
  flipBit({ files }, name, random) {
    flip(files.get(name).bytes, random)
  },
  cutOff({ files }, name, random) {
    const file = files.get(name)
    file.cutTo(random.integer(0, file.size - 1))
  },
  zeroTail({ files }, name, random) {
    const { bytes } = files.get(name)
    bytes.fill(0, random.integer(0, bytes.length - 1))
  },
  loseFile({ files }, name) {
    files.delete(name)
  },
  spoilRecord({ values }, _name, random) {
    const key = random.pick([...values.keys()])
    if (key !== undefined) values.set(key, flip(Uint8Array.from(values.get(key)), random))
  },
}

function flip(bytes, random) {
  bytes[random.integer(0, bytes.length - 1)] ^= 1 << random.integer(0, 7)
  return bytes
}
