import js from "@eslint/js";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    rules: {
      // The type checker knows the globals.
      "no-undef": "off",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Users' text must stay text." })),
      ],
      "prefer-const": "error",
      eqeqeq: "error",
    },
  },
];
