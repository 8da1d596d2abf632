"""Seeded programs do the same with probes as without, in the same order, and each call is recorded."""

import json
import os
import random
import subprocess

import msgspec
import pytest

from realdiff.languages.instrumented.product import Product
from realdiff.languages.node import grammar
from realdiff.languages.node.modules import Module
from realdiff.languages.node.rewriting import Rewriting
from realdiff.languages.toolchain import TRACERS
from realdiff.trace.plan import Focus, Plan, Scope, Selection
from tests.support.tools import require

PROGRAMS = 150
DRIVER = """
const results = [];
(async () => {
  for (const [name, program] of Object.entries(require(process.argv[2]))) {
    const log = [];
    // Shows any extra turn of the event loop.
    const clock = (async () => { for (let tick = 0; tick < 40; tick++) log.push(await tick); })();
    try {
      const made = program(log, (...given) => log.push(given));
      if (made?.next) for await (const item of made) log.push(item);
      else log.push(await made);
    } catch (error) {
      log.push(`${error}`);
    }
    await clock;
    results.push([name, program.length, log]);
  }
  console.log(JSON.stringify(results));
})();
"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.awaits, self.yields = seed % 2, seed % 4 > 1

    def fill(self, forms, depth):
        form = self.random.choice(forms if depth else forms[:2])
        while "E" in form or "S" in form:
            form = form.replace("E", "\0", 1) if "E" in form else form.replace("S", "\1", 1)
            form = form.replace("\0", self.expression(depth - 1)) if "\0" in form else form
            form = form.replace("\1", self.statement(depth - 1)) if "\1" in form else form
        return form

    def expression(self, depth):
        forms = ["1", "log.length", "log.push(E)", "(E,E)", "[E].map(x=>[x])", "`é${E}`", "done(E,)", "(()=>({a:1}))()"]
        forms += ["(await(E))", "(await/*\n*/[E])"] * self.awaits
        forms += ["(yield)", "(yield[E])", "(yield*[E])"] * self.yields
        return self.fill(forms, max(depth, 0))

    def statement(self, depth):
        forms = ["log.push(2);", "{}", "log.push(E)\n", "{S S}", "if(E)S else S", "{return\nlog.pop()}", "return[E];"]
        forms += ["throw[E];", "try{S}catch{S}", "try{S}finally{S}", "for(const n of[1,2])S", "{return(E)// }\n}"]
        forms += [
            "{let f=function(){} // c\nf()}",
            "{let f=()=>class{} // c\nf()}",
            "{return[]&&log.push(()=>{}) // c\n}",
        ]
        forms += ["{let f=()=>()=>{} /* c */ // c\nf()()}", "{let f=()=>{return function(){} // c\n};f()}"]
        forms += ["for await(const n of[E,2])S", "{await 1}", "{await log\nlog.push(3)}"] * self.awaits
        forms += ["{yield\nlog.push(4)}", "{yield 5}"] * self.yields
        return self.fill(forms, max(depth, 0))

    def function(self):
        head = f"{'async ' * self.awaits}function{'*' * self.yields}(log,done)"
        return f"{head}{{{self.statement(3)} {self.statement(3)}}}"


def run_node(folder, file, **variables):
    done = subprocess.run(["node", "driver.js", file], cwd=folder, env=variables or None, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_probes_change_nothing(tmp_path, ending):
    require("node")
    text = "".join(f"exports.f{seed}={Writer(seed).function()}\n" for seed in range(PROGRAMS))
    source = f"\ufeff{text}".replace("\n", ending).encode()
    product = Product({"a.js": Module(grammar.parse("a.js", source))}, lambda file, name: name)
    rewriting = Rewriting(product, {"a.js": source})
    assert not product.dropped
    assert rewriting.files["a.js"].count(b"\n") == source.count(b"\n") + 2
    focus, scope = Focus(exhaustive=True), Scope()
    places = dict.fromkeys(("root", "trees", "output"), str(tmp_path)) | {
        "origin": "/origin",
        "seed": 0,
        "reach": False,
    }
    sites = rewriting.sites(focus, scope)
    plan = Plan(mode="record", scope=scope, focus=focus, selection=Selection(), sites=sites, **places)
    files = {"a.js": source, "probed.js": rewriting.files["a.js"], "driver.js": DRIVER.encode()}
    files |= {"plan.json": msgspec.json.encode(plan), "table.json": json.dumps(rewriting.table).encode()}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    traced = os.environ | {
        "REALDIFF_PLAN": str(tmp_path / "plan.json"),
        "REALDIFF_PROBES": str(tmp_path / "table.json"),
        "NODE_OPTIONS": f'--require "{TRACERS}/node/preload.cjs"',
    }
    wanted = run_node(tmp_path, "./a.js")
    assert run_node(tmp_path, "./probed.js") == wanted
    assert run_node(tmp_path, "./probed.js", **traced) == wanted
    (trace,) = tmp_path.glob("*.ndjson")
    lines = list(map(json.loads, trace.read_text().splitlines()))
    assert [line for line in lines if line["e"] == "gap"] == []
    direct = [
        line["member"] for line in lines if line["e"] == "call" and "<" not in line["member"] and line.get("direct")
    ]
    assert sorted(direct) == sorted(f"f{seed}" for seed in range(PROGRAMS))
