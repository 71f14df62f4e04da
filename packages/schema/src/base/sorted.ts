/** The first index at which `holds` is true, in a list where it is false and then true. */
export function firstWhere<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let low = 0
  let high = items.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (holds(items[middle] as T)) high = middle
    else low = middle + 1
  }
  return low
}

/** Puts `item` before the first in the list that `follows` it. */
export function insertBefore<T>(items: T[], follows: (other: T) => boolean, item: T): T {
  items.splice(firstWhere(items, follows), 0, item)
  return item
}
