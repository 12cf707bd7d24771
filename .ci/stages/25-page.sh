# shellcheck shell=bash
command -v npm >/dev/null || install_missing npm
cd server/inspector || exit
npm ci --no-audit --no-fund --ignore-scripts
npm run --silent check
