import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "test-results"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  {
    rules: {
      // Text from a model is never markup.
      "no-restricted-syntax": [
        "error",
        "JSXAttribute[name.name='dangerouslySetInnerHTML']",
        "MemberExpression[property.name=/^(inner|outer|insertAdjacent)HTML$/]",
      ],
    },
  },
];
