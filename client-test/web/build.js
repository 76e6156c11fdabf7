// Usage: node build.js FOLDER, where FOLDER holds node_modules.
// Writes into FOLDER/generated the protocol's types, and assets.cpp with the bundled page.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { generateProtocol } from "../../sdk/typescript/generate.js";

const source = dirname(fileURLToPath(import.meta.url));
const folder = resolve(process.argv[2]);
const generated = join(folder, "generated");

const contentTypes = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};

function bundle() {
  const esbuild = createRequire(join(folder, "package.json"))("esbuild");
  return esbuild.buildSync({
    absWorkingDir: folder,
    entryPoints: {
      app: join(source, "src/main.ts"),
      style: join(source, "style/main.css"),
      "service-worker": join(source, "src/browser/service-worker.ts"),
    },
    // An alias is looked up in the working folder, and not beside the file that imports it.
    alias: {
      busbar: join(source, "../../sdk/typescript/src/client/index.ts"),
      "busbar/protocol": "./generated/protocol.ts",
      "@bufbuild/protobuf": "@bufbuild/protobuf",
      uplot: "uplot",
    },
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    outdir: generated,
    write: false,
  }).outputFiles;
}

function publicFiles() {
  return readdirSync(join(source, "public")).map((path) => ({
    path,
    contents: readFileSync(join(source, "public", path)),
  }));
}

function assetLiteral({ path, contents }) {
  const body = Array.from(contents, (byte) => `\\${byte.toString(8)}`).join("");
  return `{"/${basename(path)}", "${contentTypes[extname(path)]}", {"${body}", ${contents.length}}}`;
}

generateProtocol(folder);
writeFileSync(
  join(generated, "assets.cpp"),
  `#include "web/assets.hpp"

std::span<const busbar::web::Asset> busbar::web::assets() {
  static constexpr Asset all[] = {${[...publicFiles(), ...bundle()].map(assetLiteral).join(",\n")}};
  return all;
}
`,
);
