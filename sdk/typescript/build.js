// Makes all that the package holds besides its sources: dist and the licence.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";

import { generateProtocol } from "./generate.js";

rmSync("dist", { recursive: true, force: true });
generateProtocol(".");
execFileSync("node_modules/.bin/tsc", ["--project", "tsconfig.build.json"], { stdio: "inherit" });
copyFileSync("../../LICENSE", "LICENSE");
