import typescript from "typescript-eslint";

import { rules } from "../../sdk/typescript/eslint.rules.js";

export default [
  { ignores: ["generated", "test-results", "*.js"] },
  ...typescript.configs.strictTypeChecked,
  ...typescript.configs.stylisticTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      ...rules,
      // What players type must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
];
