#!/usr/bin/env bash
# Installs the packed tarball, and the last commit by its git URL, each in an empty folder, and uses each as a user would.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

version_of() { node -p "require('$repository/node_modules/$1/package.json').version"; }

try_install() {
  echo "== Installing from $1"
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{ "type": "module", "private": true }' > package.json
  npm install --loglevel=error --prefer-offline "$2" "typescript@$(version_of typescript)" "@types/node@$(version_of @types/node)"
  test -f node_modules/siftcast/dist/main.js
  timeout 60 npx --no-install siftcast demo
  cp "$repository/test/project/consumer.ts" .
  npx --no-install tsc --strict --module nodenext --target es2023 --lib es2023 --types node consumer.ts
  timeout 60 node consumer.js
}

cd "$repository"
npm pack --loglevel=error --pack-destination "$scratch"
try_install tarball "$scratch"/siftcast-*.tgz
npm install --loglevel=error --prefer-offline --global --prefix "$scratch/global" "$scratch"/siftcast-*.tgz
"$scratch/global/bin/siftcast" --version
try_install git "git+file://$repository#$(git -C "$repository" rev-parse HEAD)"
