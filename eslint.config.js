import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/", "web/dist/", "web/generated/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
  {
    files: ["src/**/*.js"],
    languageOptions: { ecmaVersion: 2020, globals: globals.browser },
    rules: {
      // A page is its modules joined into one script, less their `import` lines and `export` words.
      "no-restricted-syntax": [
        "error",
        "ExportDefaultDeclaration",
        "ExportSpecifier",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
      ],
    },
  },
  { files: ["web/page/*.js"], languageOptions: { globals: { ...globals.browser, WORKER_SCRIPT: "readonly" } } },
  // Tests run in Node, and send functions to the browser.
  { files: ["**/tests/**/*.js", "web/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
