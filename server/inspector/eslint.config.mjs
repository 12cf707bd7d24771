import js from "@eslint/js";
import globals from "globals";

// Each of these would let a name become markup.
const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2021, globals: globals.browser },
    rules: {
      "curly": "error",
      "eqeqeq": "error",
      "max-len": ["error", 120],
      "max-lines-per-function": ["error", 70],
      "no-restricted-properties": ["error", ...MARKUP.map((property) => ({ property }))],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
