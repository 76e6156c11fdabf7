import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const protos = fileURLToPath(new URL("../../proto", import.meta.url));

/** Writes the module `busbar/protocol` into FOLDER/generated. FOLDER holds node_modules. */
export function generateProtocol(folder) {
  const generated = join(folder, "generated");
  const files = readdirSync(join(protos, "busbar/v1")).map((name) => `busbar/v1/${name}`);
  mkdirSync(generated, { recursive: true });
  execFileSync(process.env.PROTOC ?? "protoc", [
    `--plugin=${join(folder, "node_modules/.bin/protoc-gen-es")}`,
    `--es_out=target=ts,import_extension=js:${generated}`,
    `--proto_path=${protos}`,
    ...files,
  ]);
  const lines = files.map((file) => `export * from "./${file.replace(".proto", "_pb.js")}";\n`);
  writeFileSync(join(generated, "protocol.ts"), lines.join(""));
}
