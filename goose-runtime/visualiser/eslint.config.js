import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "eslint.config.js"] },
  typescript.configs.strictTypeChecked,
  hooks.configs.flat.recommended,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/innerHTML/i], JSXIdentifier[name=/innerHTML/i]",
          message: "Names from a file must stay text.",
        },
      ],
    },
  },
  {
    files: ["src/model/**"],
    rules: { "no-restricted-imports": ["error", { patterns: ["../*", "react*"] }] },
  },
);
