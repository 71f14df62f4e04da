export * from '@siftcast/node'
