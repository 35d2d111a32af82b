import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        rules: {
            "eqeqeq": "error",
            "max-len": ["error", 120],
            "no-shadow": "error",
            "no-unused-vars": ["error", {argsIgnorePattern: "^_"}],
            "prefer-const": "error",
            "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(property =>
                ({property, message: "Users' text must stay text: build nodes with dom.js."}))],
        },
    },
    {files: ["web/**"], languageOptions: {globals: globals.browser}},
    {files: ["tests/**"], languageOptions: {globals: {...globals.node, ...globals.browser}}},
];
