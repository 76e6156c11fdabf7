/** For all TypeScript of the project, on top of the strict and stylistic sets. */
export const rules = {
  eqeqeq: "error",
  "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
  "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
  "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
};
