// ts-jest and ts-node check types as they compile. They are made to check the source as it was written, and to
// compile it with its probes: a probe is then no type error, and hides none.
"use strict";

const { readFileSync } = require("node:fs");
const { whenLoaded, withExports } = require("./patching.cjs");

const overriding = (object, overrides) => Object.assign(Object.create(object), overrides);

function createLanguageService(ts, host, registry, ...rest) {
  const plan = require("./plan.cjs");
  const { files, originals } = plan.probes();
  const probed = new Set(files.map(({ file }) => `${plan.root}/${file}`));
  registry ??= ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames, host.getCurrentDirectory());

  // Libraries are parsed once for both services.
  const ownRegistry = ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames, host.getCurrentDirectory());
  const routed = {};
  for (const name of Object.keys(registry).filter((each) => each.includes("Document"))) {
    routed[name] = (file, ...args) => (probed.has(file) ? ownRegistry : registry)[name](file, ...args);
  }
  function getScriptSnapshot(file) {
    const snapshot = host.getScriptSnapshot(file);
    if (!(snapshot && probed.has(file))) return snapshot;
    return ts.ScriptSnapshot.fromString(readFileSync(`${originals}/${plan.relative(file)}`, "utf8"));
  }
  const getCompilationSettings = () => ({ ...host.getCompilationSettings(), noEmitOnError: false });

  const checker = ts.createLanguageService(
    overriding(host, { getScriptSnapshot }),
    { ...registry, ...routed },
    ...rest,
  );
  const compiler = ts.createLanguageService(overriding(host, { getCompilationSettings }), registry, ...rest);
  return { ...compiler, getSemanticDiagnostics: checker.getSemanticDiagnostics };
}

whenLoaded(/\/typescript\/lib\/typescript\.js$/, (ts) =>
  require("./plan.cjs").isTraced
    ? withExports(ts, { createLanguageService: (...args) => createLanguageService(ts, ...args) })
    : ts,
);
