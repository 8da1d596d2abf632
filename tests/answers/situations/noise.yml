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
random_keys_and_a_refactor:
  core: |
    import uuid
    def index():
        return {uuid.uuid4().hex: n for n in <<range(3)|(0, 1, 2)>>}
  app: |
    def report():
        return core.index()
  test: *report
  expected: []
set_of_objects:
  core: |
    class Peer:
        def __init__(self, n):
            self.n = n
    def peers():
        return <<{Peer(n) for n in range(9)}|set(map(Peer, range(9)))>>
  app: |
    def report():
        return [peer.n for peer in core.peers()]
  test: *report
  expected: []
elapsed_time:
  core: |
    import time
    def timed():
        began = time.perf_counter()
        <<time.sleep(0.002)|time.sleep(2 / 1000)>>
        return f"took {time.perf_counter() - began:.6f} s"
  app: |
    def report():
        return core.timed()
  test: *report
  expected: []
offset_from_now:
  core: |
    def days():
        return <<14|30>>
  app: |
    import datetime
    def report():
        now = datetime.datetime.now()
        return {"from": now, "until": now + datetime.timedelta(core.days()), "days": core.days()}
  test: *report
  unexpected: [report]
noise_inside_json:
  core: |
    def plan():
        return <<"free"|"paid">>
  app: |
    import json, time, uuid
    def report():
        return json.dumps({"id": str(uuid.uuid4()), "at": time.time(), "plan": core.plan()}, separators=",:").encode()
  test: *report
  unexpected: [report]
noise_inside_a_url:
  core: |
    def version():
        return <<"v1"|"v2">>
  app: |
    import uuid
    def report():
        return f"/api/{core.version()}/orders/{uuid.uuid4()}"
  test: *report
  unexpected: [report]
counter_shared_by_tests:
  core: |
    import itertools
    _serials = itertools.count(1)
    def serial():
        return <<next(_serials)|_serials.__next__()>>
  app: |
    def report():
        return core.serial()
  test: |
    def test_first():
        assert app.report()
    <<|def test_added(): assert app.report()>>
    def test_last():
        assert app.report()
  expected: []
constant_copied_beside_a_clock:
  alone: true
  core: LIMIT = <<50|75>>
  app: |
    import time
    SETTINGS = {"started": time.time(), "limit": core.LIMIT}
    def limit():
        return SETTINGS["limit"]
  test: |
    def test_it():
        assert app.limit()
  unexpected: [limit]
constant_copied_beside_a_clock_and_read_again:
  alone: true
  core: |
    LIMIT = <<50|75>>
    def own():
        return LIMIT
  app: |
    import time
    SETTINGS = {"started": time.time(), "limit": core.LIMIT}
    def limit():
        return SETTINGS["limit"]
  test: |
    def test_own():
        assert core.own()
    def test_it():
        assert app.limit()
  unexpected: [limit]
