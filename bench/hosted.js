// The other end of `host` in processes.js.
const loading = import(process.argv[2])

process.on('disconnect', () => process.exit())
process.on('message', async ({ id, name, args }) => {
  try {
    process.send({ id, result: await (await loading)[name](...args) })
  } catch (error) {
    process.send({ id, error: error.stack ?? String(error) })
  }
})
