import { execFile } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

/** A project outside the checkout that has installed the package. */
export class Installation {
  readonly folder = mkdtempSync(join(tmpdir(), "busbar-package-"));

  /** `source` is the package's folder or its archive. */
  static async of(source: string): Promise<Installation> {
    const project = new Installation();
    // Protobuf comes from here too, so that no registry is asked.
    const sources = [source, "node_modules/@bufbuild/protobuf"].map((path) => resolve(path));
    writeFileSync(join(project.folder, "package.json"), '{ "type": "module" }');
    const names = await project.run("npm", "pack", "--ignore-scripts", "--silent", ...sources);
    const archives = names.trim().split("\n");
    await project.run("npm", "install", "--offline", ...archives.map((name) => `./${name}`));
    return project;
  }

  runExample(name: string, ...words: string[]): Promise<string> {
    copyFileSync(join(this.folder, "node_modules/busbar/examples", name), join(this.folder, name));
    return this.run("node", name, ...words);
  }

  evaluate(program: string, ...flags: string[]): Promise<string> {
    return this.run("node", ...flags, "--input-type=module", "--eval", program);
  }

  /** With neither the DOM's types nor Node's. */
  checkTypes(program: string): Promise<string> {
    writeFileSync(join(this.folder, "program.ts"), program);
    const flags = "--strict --noEmit --target es2022 --lib es2022 --module nodenext".split(" ");
    return this.run(resolve("node_modules/.bin/tsc"), ...flags, "program.ts");
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }

  private async run(program: string, ...words: string[]): Promise<string> {
    const options = { cwd: this.folder, timeout: 100_000 };
    return (await promisify(execFile)(program, words, options)).stdout;
  }
}
