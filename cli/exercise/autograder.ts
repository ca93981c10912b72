/** A whole autograder for Gradescope: this command, a kit's tests, and the two scripts that Gradescope calls. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Zippable, zipSync } from 'fflate';
import { RESULTS_NAME } from '../../core/files/results-names.ts';
import { makeUnmarkedResults } from '../mark/output/gradescope.ts';
import type { TestCase } from './kit-folder.ts';

/** Gradescope's default image has Ubuntu 22.04, whose own Node is too old. */
const SETUP = `#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail

if ! { command -v g++ && command -v javac && command -v python3 && command -v curl; } >/dev/null; then
  apt-get update
  apt-get install --yes --no-install-recommends g++ default-jdk-headless python3 curl ca-certificates
fi

if ! node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)' 2>/dev/null; then
  releases=https://nodejs.org/dist/latest-v22.x
  machine=$([[ $(uname -m) == aarch64 ]] && echo arm64 || echo x64)
  cd "$(mktemp -d)"
  curl --fail --silent --show-error "$releases/SHASUMS256.txt" | grep "linux-$machine.tar.gz$" > checksum
  archive=$(awk '{ print $2 }' checksum)
  curl --fail --silent --show-error --remote-name "$releases/$archive"
  sha256sum --check checksum
  tar --extract --file "$archive" --directory /usr/local --strip-components 1 --no-same-owner
fi
`;

/** Gradescope's container has 768 MB. The student's program gets this much, and the marker needs the rest. */
const PROGRAM_MEMORY_MIB = 512;

const RUN_AUTOGRADER = `#!/usr/bin/env bash
# Gradescope runs this as root for each hand-in. The student's program runs as another user, who cannot open these folders.
set -u
here=$(dirname "$(readlink -f "$0")")
cd "$here" && [[ -d source ]] || cd ..
mkdir -p results
chmod 700 source submission results
cp source/unmarked.json results/results.json

PATH=/usr/local/bin:$PATH node source/game-suite/main.js mark submission --tests source/kit \\
  --memory ${PROGRAM_MEMORY_MIB} --gradescope results/results.json
# A hand-in that needs a look makes mark exit with 1. The results say so, and the autograder has not failed.
exit 0
`;

/** A zip records a file's mode in the upper 16 bits of its attributes, if it names Unix (3) as the file's system. */
const EXECUTABLE = { os: 3, attrs: 0o100755 * 2 ** 16 };
const executable = (text: string): Zippable[string] => [Buffer.from(text), EXECUTABLE];

/** The files of the installed command. This code runs from one of its bundles, so the others are in the same folder. */
function commandFiles(): Zippable {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const bundles = readdirSync(folder).filter((name) => name.endsWith('.js'));
  return {
    ...Object.fromEntries(bundles.map((name) => [`game-suite/${name}`, readFileSync(join(folder, name))])),
    'game-suite/package.json': Buffer.from('{ "type": "module" }\n'),
    'game-suite/THIRD-PARTY-LICENCES.txt': readFileSync(join(folder, '..', 'THIRD-PARTY-LICENCES.txt')),
  };
}

export function makeAutograder(tests: TestCase[], statement: Uint8Array | null): Uint8Array {
  const files: Zippable = {
    'setup.sh': executable(SETUP),
    run_autograder: executable(RUN_AUTOGRADER),
    'unmarked.json': Buffer.from(makeUnmarkedResults('The marker could not be started.')),
    ...commandFiles(),
  };
  if (statement) files['kit/statement.md'] = statement;
  for (const { name, input, oldResults } of tests) {
    files[`kit/data/${name}.in`] = input;
    if (oldResults) files[`kit/data/${name}.files/${RESULTS_NAME}`] = oldResults;
  }
  return zipSync(files);
}
