# Tracing leaves the tests' results alone. Each edit is a refactor, so anything reported is the tracer's doing.
hostile_object:
  core: |
    def keep(thing):
        return <<[thing]|list((thing,))>>
  test: |
    import os
    class Mine:
        def explode(self, *arguments):
            os._exit(9)
        __repr__ = __eq__ = __hash__ = __len__ = __iter__ = __bool__ = __getattribute__ = __reduce__ = explode
        __class__ = __dict__ = property(explode)
    def test_it():
        assert len(core.keep(Mine())) == 1
  expected: []
argument_is_freed:
  core: |
    import weakref
    def release(thing):
        watcher = weakref.ref(thing)
        del thing
        return <<watcher() is None|not watcher()>>
  test: |
    class Thing:
        pass
    def test_it():
        assert core.release(Thing())
  expected: []
iterator_is_not_consumed:
  core: |
    def head(items):
        return <<next(items)|items.__next__()>>
  test: |
    def test_it():
        items = iter([1, 2])
        assert (core.head(items), next(items)) == (1, 2)
  expected: []
recursion_limit:
  core: |
    def forever(n):
        return forever(<<n + 1|1 + n>>)
  test: |
    def test_it():
        with pytest.raises(RecursionError):
            core.forever(0)
  expected: []
patched_standard_library:
  core: |
    def twice(n):
        return <<n + n|2 * n>>
  test: |
    from unittest import mock
    def test_it():
        broken = mock.Mock(side_effect=AssertionError)
        with mock.patch("builtins.open", broken), mock.patch("os.write", broken), mock.patch("json.dumps", broken):
            with mock.patch("time.monotonic", broken), mock.patch("os.stat", broken):
                assert core.twice(2) == 4
        assert not broken.called
  expected: []
own_trace_function:
  core: |
    def thrice(n):
        return <<n + n + n|3 * n>>
  test: |
    import sys
    def test_it():
        names = []
        sys.settrace(lambda frame, event, argument: names.append(frame.f_code.co_name))
        try:
            core.thrice(1)
        finally:
            sys.settrace(None)
        assert names == ["thrice"]
  expected: []
silent_and_without_warnings:
  core: |
    def half(n):
        return <<n / 2|n * 0.5>>
  test: |
    @pytest.mark.filterwarnings("error")
    def test_it(capfd, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        assert core.half(2) == 1
        assert capfd.readouterr() == ("", "")
  expected: []
mock_argument:
  core: |
    def ping(client):
        return <<client.get("/")|client.get(*["/"])>>
  test: |
    from unittest import mock
    def test_it():
        client = mock.MagicMock()
        core.ping(client)
        assert client.mock_calls == [mock.call.get("/")]
  expected: []
