// A reporter is the one thing that Vitest's command line can add, and it is shown the settings.
const runtime = () => process[Symbol.for("realdiff.vitest")]();

export default class {
  onInit(vitest) {
    runtime().configure(vitest);
  }

  // Up to Vitest 3.
  onFinished(files, errors) {
    runtime().reportUnhandled(errors);
  }

  onTestRunEnd(files, errors) {
    runtime().reportUnhandled(errors);
  }
}
