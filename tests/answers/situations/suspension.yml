# Generators, coroutines and context managers.
abandoned_generator:
  core: |
    def ticket(n):
        return n + <<100|200>>
  app: |
    def tickets():
        n = 0
        while True:
            n += 1
            yield core.ticket(n)
  test: |
    def test_it():
        assert next(app.tickets())
  unexpected: [tickets]
  shows: ["101 -> 201"]
delegating_generator:
  core: |
    def leaves():
        yield "a"
        yield <<"b"|"c">>
  app: |
    def walk():
        yield "root"
        yield from core.leaves()
  test: |
    def test_it():
        assert len(list(app.walk())) == 3
  unexpected: [walk]
  expected: [leaves]
yields_before_the_edit_runs:
  core: |
    def footer():
        return <<"end"|"fin">>
  app: |
    def lines():
        yield "one"
        yield "two"
        yield core.footer()
  test: |
    def test_it():
        assert list(app.lines())
  unexpected: [lines]
one_more_yield:
  core: |
    def pages():
        yield from range(<<2|3>>)
  app: |
    def numbered():
        for page in core.pages():
            yield f"p{page}"
  test: |
    def test_it():
        assert list(app.numbered())
  unexpected: [numbered]
generator_return_value:
  core: |
    def drain():
        yield 1
        return <<"done"|"over">>
  app: |
    def status():
        result = yield from core.drain()
        yield result
  test: |
    def test_it():
        assert list(app.status())
  unexpected: [status]
sent_values:
  core: |
    def blend(mean, sample):
        return (mean + sample) / <<2|4>>
  app: |
    def smoother():
        mean = 0
        while True:
            mean = core.blend(mean, (yield mean))
  test: |
    def test_it():
        running = app.smoother()
        next(running)
        running.send(8)
        running.close()
  unexpected: [smoother]
async_generator:
  core: |
    async def chunk(n):
        return b"x" * <<n|(n + 1)>>
  app: |
    import asyncio
    async def download():
        for n in (1, 2):
            await asyncio.sleep(0)
            yield await core.chunk(n)
  test: |
    import asyncio
    def test_it():
        async def read():
            return [part async for part in app.download()]
        assert asyncio.run(read())
  unexpected: [download]
context_manager:
  core: |
    def isolation():
        return <<"serial"|"dirty">>
  app: |
    from contextlib import contextmanager
    @contextmanager
    def transaction(log):
        yield "open"
        log.append(core.isolation())
  test: |
    def test_it():
        with app.transaction([]) as state:
            assert state == "open"
  unexpected: [transaction]
async_context_manager:
  core: |
    class Lease:
        async def __aenter__(self):
            return <<30|60>>
        async def __aexit__(self, *error):
            return False
  app: |
    async def seconds():
        async with core.Lease() as granted:
            return granted
  test: |
    import asyncio
    def test_it():
        assert asyncio.run(app.seconds())
  unexpected: [seconds]
gathered_tasks:
  core: |
    import asyncio
    async def quote(n):
        await asyncio.sleep(0)
        return n * <<2|3>>
  app: |
    import asyncio
    async def best():
        return max(await asyncio.gather(*(core.quote(n) for n in (1, 2))))
  test: |
    import asyncio
    def test_it():
        assert asyncio.run(app.best())
  unexpected: [best]
  cause: quote
task_group:
  core: |
    async def probe():
        return <<"up"|"ok">>
  app: |
    import asyncio
    async def health():
        async with asyncio.TaskGroup() as group:
            task = group.create_task(core.probe())
        return task.result()
  test: |
    import asyncio
    def test_it():
        assert asyncio.run(app.health())
  unexpected: [health]
  cause: probe
returned_generator_expression:
  core: |
    def scale(n):
        return n * <<10|100>>
  app: |
    def scaled(values):
        return (core.scale(n) for n in values)
    def total(values):
        return sum(scaled(values))
  test: |
    def test_it():
        assert app.total([1, 2])
  unexpected: [total]
an_extra_await:
  core: |
    import asyncio
    async def load():
        <<pass|await asyncio.sleep(0)>>
        return 7
  app: |
    async def show():
        return await core.load()
  test: |
    import asyncio
    def test_it():
        assert asyncio.run(app.show()) == 7
  expected: []
loop_becomes_yield_from:
  core: |
    def flatten(rows):
        for row in rows:
            <<for cell in row: yield cell|yield from row>>
  app: |
    def first(rows):
        return next(core.flatten(rows))
    def every(rows):
        return list(core.flatten(rows))
  test: |
    def test_it():
        assert app.first([[1, 2]]) == 1
        assert app.every([[1], [2]]) == [1, 2]
  expected: []
cancelled_task:
  core: |
    import asyncio
    async def serve(state):
        try:
            await asyncio.Event().wait()
        finally:
            state["closed"] = <<True|False>>
  app: |
    import asyncio
    async def briefly(state):
        task = asyncio.create_task(core.serve(state))
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
  test: |
    import asyncio
    def test_it():
        asyncio.run(app.briefly({}))
  unexpected: [briefly]
