import typescript from "typescript-eslint";

import { rules } from "./eslint.rules.js";

export default [
  { ignores: ["dist", "examples", "generated", "test-results", "*.js"] },
  ...typescript.configs.strictTypeChecked,
  ...typescript.configs.stylisticTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } }, rules },
];
