"use strict";

const { configs } = require("@eslint/js");
const { node } = require("globals");

module.exports = [
  configs.recommended,
  {
    // The syntax that Node 18 has.
    languageOptions: { ecmaVersion: 2022, globals: node },
    rules: { eqeqeq: "error", "no-console": "error", "no-var": "error", "prefer-const": "error" },
  },
];
