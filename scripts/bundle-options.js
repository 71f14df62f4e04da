/** What esbuild needs to bundle siftcast for Node.js. */
export const FOR_NODE = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  // Native addons are found beside their packages.
  external: ['classic-level', 'sodium-native'],
  // CommonJS packages call `require` for the modules of Node.js.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  // Names are kept, for stack traces and profiles.
  minifyWhitespace: true,
  lineLimit: 120,
  logLevel: 'warning',
}
