// Run from the top of the tree, to which the patterns below are relative.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-var": "error",
      "prefer-const": "error",
      semi: "error",
    },
  },
  {
    // What the starters may count on a team's Node.js to have.
    files: ["bots/**/*.js", "tests/interop/**/*.js", "web/page/*.config.js"],
    languageOptions: { ecmaVersion: 2020, sourceType: "commonjs", globals: globals.node },
  },
  {
    files: ["web/page/*.js"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      "no-restricted-properties": ["error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) =>
          ({ property, message: "Names come from strangers: build nodes with html()." })),
      ],
    },
  },
  {
    // These run in Node.js, and hand functions to the browser.
    files: ["tests/browser/*.mjs"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
