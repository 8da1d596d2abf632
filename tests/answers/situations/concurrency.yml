# Threads and child processes.
plain_thread:
  core: |
    def fill(box):
        box.append(<<1|2>>)
  app: |
    import threading
    def in_background():
        box = []
        thread = threading.Thread(target=core.fill, args=(box,))
        thread.start()
        thread.join()
        return box
  test: |
    def test_it():
        assert app.in_background()
  unexpected: [in_background]
  cause: fill
long_lived_pool:
  core: |
    def weigh(n):
        return n + <<1|2>>
  app: |
    from concurrent.futures import ThreadPoolExecutor
    POOL = ThreadPoolExecutor(1)
    def start():
        return POOL.submit(int).result()
    def weights():
        return list(POOL.map(core.weigh, range(4)))
  test: |
    def test_starts_the_worker():
        assert app.start() == 0
    def test_uses_it():
        assert app.weights()
  unexpected: [weights]
racing_refactor:
  core: |
    import random, time
    def cube(n):
        time.sleep(random.SystemRandom().random() / 500)
        return <<n * n * n|n**3>>
  app: |
    from concurrent.futures import ThreadPoolExecutor
    def cubes():
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(core.cube, range(12)))
  test: |
    def test_it():
        assert app.cubes()[2] == 8
  expected: []
offloaded_from_a_loop:
  core: |
    def digest():
        return <<"md5"|"sha">>
  app: |
    import asyncio
    async def checksum():
        return await asyncio.to_thread(core.digest)
  test: |
    import asyncio
    def test_it():
        assert asyncio.run(app.checksum())
  unexpected: [checksum]
forked_pool:
  core: |
    def shade(n):
        return n + <<5|6>>
  app: |
    def pixel(n):
        return core.shade(n)
  test: |
    import multiprocessing
    def test_it():
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map(app.pixel, [1, 2, 3])
  unexpected: [pixel]
spawned_process:
  core: |
    def tint(n):
        return n + <<5|6>>
  app: |
    def colour(n):
        return core.tint(n)
  test: |
    import multiprocessing
    def test_it():
        child = multiprocessing.get_context("spawn").Process(target=app.colour, args=(1,))
        child.start()
        child.join()
        assert child.exitcode == 0
  unexpected: [colour]
product_uses_a_process_pool:
  core: |
    def crunch(n):
        return n + <<5|6>>
  app: |
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor
    def crunch_all():
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            return sum(pool.map(core.crunch, [1, 2]))
  test: |
    def test_it():
        assert app.crunch_all()
  unexpected: [crunch_all]
child_with_its_own_environment:
  core: |
    def greeting():
        return <<"hello"|"hi">>
  app: |
    def banner():
        return core.greeting() + "!"
  test: |
    import subprocess, sys
    def test_it():
        subprocess.run([sys.executable, "-c", "from PKG import app; app.banner()"], env={"LANG": "C"}, check=True)
  unexpected: [banner]
child_through_a_shell:
  core: |
    def prompt():
        return <<"$"|"%">>
  app: |
    def line():
        return core.prompt() + " "
  files:
    PKG/__main__.py: |
      from PKG import app
      print(app.line())
  test: |
    import os, sys
    def test_it():
        assert os.system(f"'{sys.executable}' -m PKG") == 0
  unexpected: [line]
killed_child:
  core: |
    def port():
        return <<80|81>>
  app: |
    def address():
        return f"host:{core.port()}"
  test: |
    import subprocess, sys
    def test_it():
        program = "from PKG import app; import time; print(app.address(), flush=True); time.sleep(60)"
        with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
            assert child.stdout.readline()
            child.kill()
  unexpected: [address]
