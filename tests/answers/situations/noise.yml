# What varies by itself is subtracted field by field.
everything_varies:
  core: |
    import datetime, os, random, secrets, tempfile, threading, time, uuid
    def snapshot(n):
        return {
            "id": uuid.uuid4(), "at": datetime.datetime.now(), "clock": time.monotonic(), "pid": os.getpid(),
            "nonce": secrets.token_hex(8), "roll": random.random(), "folder": tempfile.mkdtemp(), "file": __file__,
            "object": repr(object()), "address": id(n), "thread": threading.get_ident(), "n": <<n + n|2 * n>>,
        }
  app: |
    def report():
        return core.snapshot(2)
  test: &report |
    def test_it():
        assert app.report() is not None
  expected: []
price_beside_an_id:
  core: |
    def fare():
        return <<250|275>>
  app: |
    import time, uuid
    def report():
        return {"id": str(uuid.uuid4()), "at": time.time(), "fare": core.fare()}
  test: *report
  unexpected: [report]
  shows: ["250 -> 275"]
price_inside_noisy_text:
  core: |
    def toll():
        return <<250|275>>
  app: |
    import uuid
    def report():
        return f"trip {uuid.uuid4().hex} costs {core.toll()}"
  test: *report
  unexpected: [report]
random_keys:
  core: |
    def level():
        return <<"gold"|"iron">>
  app: |
    import uuid
    def report():
        return {uuid.uuid4().hex: {"level": core.level()}}
  test: *report
  unexpected: [report]
random_argument:
  core: |
    def quota():
        return <<10|20>>
  app: |
    def account(user):
        return {"user": user, "quota": core.quota()}
  test: |
    import uuid
    def test_it():
        assert app.account(uuid.uuid4().hex)
  unexpected: [account]
  shows: ["10 -> 20"]
stable_value_starts_to_vary:
  core: |
    import uuid
    def batch():
        return <<"batch-1"|uuid.uuid4().hex>>
  app: |
    def report():
        return core.batch()
  test: *report
  unexpected: [report]
shuffled_list:
  core: |
    import random
    def deck():
        cards = <<list(range(20))|[*range(20)]>>
        random.SystemRandom().shuffle(cards)
        return cards
  app: |
    def report():
        return core.deck()
  test: *report
  expected: []
random_length:
  core: |
    import random
    def burst():
        return <<[0]|list((0,))>> * random.SystemRandom().randrange(1, 500)
  app: |
    def report():
        return core.burst()
  test: *report
  expected: []
seeded_dice:
  core: |
    import random
    def dice():
        return <<random.randint(1, 6)|random.randrange(1, 7)>>
  app: |
    def report():
        return [core.dice() for _ in range(8)]
  test: *report
  expected: []
clock_in_whole_seconds:
  core: |
    import time
    def now():
        return <<int(time.time())|int(time.time() // 1)>>
  app: |
    def report():
        return core.now(), time_text()
    def time_text():
        return core.time.strftime("%H:%M:%S")
  test: *report
  expected: []
noisy_message:
  core: |
    import os
    def lock():
        raise <<OSError|IOError>>(f"held by {os.getpid()} in {os.getcwd()}")
  app: |
    def report():
        core.lock()
  test: |
    def test_it():
        with pytest.raises(OSError):
            app.report()
  expected: []
random_test_ids:
  core: |
    def depth():
        return <<1|2>>
  app: |
    def report():
        return core.depth()
  test: |
    import uuid
    @pytest.mark.parametrize("name", [uuid.uuid4().hex, __file__])
    def test_it(name):
        assert app.report()
  unexpected: [report]
