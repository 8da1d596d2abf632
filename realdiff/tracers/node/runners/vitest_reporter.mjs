// Reports nothing: a reporter is the one thing that Vitest's command line can add, and it is shown the settings.
export default class {
  onInit(vitest) {
    process[Symbol.for("realdiff.vitest")]().configure(vitest);
  }
}
