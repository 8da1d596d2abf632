// Joins what the plan says of a site to what the table of probes says of its code.
"use strict";

const plan = require("./plan.cjs");

const sites = new Array(plan.sites.length);

class Site {
  constructor(number) {
    const cast = plan.sites[number];
    const code = plan.probes().sites[number];
    this.name = cast.name;
    this.file = cast.file;
    this.line = cast.line;
    this.role = cast.role ?? "";
    this.causes = cast.causes ?? [];
    this.inEditedFile = Boolean(cast.inEditedFile);
    this.excluded = Boolean(cast.excluded);
    this.watched = Boolean(cast.watched);
    this.differing = Boolean(cast.differing);
    this.stateful = Boolean(cast.stateful);
    this.parameters = code.parameters ?? [];
    this.captured = code.captured ?? [];
    this.locals = code.locals ?? [];
    this.closures = code.closures ?? [];
    this.variables = code.variables ?? [];
    this.owner = code.owner;
    this.number = number;
    this.isInline = Boolean(code.inline);
    this.hasReceiver = Boolean(code.receiver);
    this.callsBack = Boolean(code.callsBack);
    this.looksUp = Boolean(code.looksUp);
    this.awaits = Boolean(code.awaits);
    this.yields = Boolean(code.yields);
    this.suspends = this.awaits || this.yields;
    this.isDeclared = false;
  }
}

const siteAt = (number) => (sites[number] ??= new Site(number));

module.exports = { siteAt };
