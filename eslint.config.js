import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import { builtinModules } from 'node:module'
import typescript from 'typescript-eslint'

const PURE = 'schema and multicast have no IO, clock, timer, promise or randomness of their own.'
const IMPURE_GLOBALS = `setTimeout setInterval setImmediate queueMicrotask requestAnimationFrame performance crypto
  fetch WebSocket XMLHttpRequest process console Buffer Promise globalThis global window self document navigator
  localStorage indexedDB require`.split(/\s+/)

/** The rules of a pure package, which may import none of the packages `above` it. */
function pure(name, above) {
  const upward = above.flatMap((other) => [`@siftcast/${other}`, `**/${other}/src/**`, `**/${other}/dist/**`])
  const impureSyntax = [
    "NewExpression[callee.name='Date'][arguments.length=0]",
    "CallExpression[callee.name='Date']",
    ':function[async=true]',
    'AwaitExpression',
    'ImportExpression',
  ]
  return {
    files: [`packages/${name}/src/**`],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: builtinModules.map((module) => ({ name: module, message: PURE })),
          patterns: [
            { group: ['siftcast', ...upward], message: 'Imports run node → multicast → schema.' },
            { group: ['node:*', 'libp2p', '@libp2p/*', '@chainsafe/*', 'classic-level', 'ws'], message: PURE },
          ],
        },
      ],
      'no-restricted-globals': ['error', ...IMPURE_GLOBALS.map((global) => ({ name: global, message: PURE }))],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: PURE },
        { object: 'Math', property: 'random', message: PURE },
      ],
      'no-restricted-syntax': ['error', ...impureSyntax.map((selector) => ({ selector, message: PURE }))],
    },
  }
}

export default defineConfig(
  { ignores: ['**/dist/', '**/generated/', '.cache/'] },
  js.configs.recommended,
  {
    files: ['**/*.js'],
    extends: [typescript.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.mocha } },
  },
  // chai asserts with property access, as in `expect(x).to.be.empty`.
  { files: ['**/test/**'], rules: { '@typescript-eslint/no-unused-expressions': 'off' } },
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['packages/*/src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      'no-eval': 'error',
      'no-new-func': 'error',
    },
  },
  pure('schema', ['multicast', 'node']),
  pure('multicast', ['node']),
)
