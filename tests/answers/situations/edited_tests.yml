# Changes that edit their tests too.
pinned_by_an_assertion:
  core: &vat |
    def vat():
        return <<20|21>>
  app: &total |
    def total(net):
        return net + core.vat()
  test: |
    def test_it():
        assert app.total(100) == <<120|121>>
  expected: [total, vat]
pinned_in_a_table:
  core: *vat
  app: *total
  test: |
    @pytest.mark.parametrize(("net", "gross"), [(100, <<120|121>>), (0, <<20|21>>)])
    def test_it(net, gross):
        assert app.total(net) == gross
  expected: [total, vat]
pinned_in_a_named_table:
  core: *vat
  app: *total
  test: |
    CASES = [(100, <<120|121>>)]
    @pytest.mark.parametrize(("net", "gross"), CASES)
    def test_it(net, gross):
        assert app.total(net) == gross
  expected: [total, vat]
pinned_by_unittest:
  core: *vat
  app: *total
  test: |
    import unittest
    class TestTotal(unittest.TestCase):
        def test_it(self):
            self.assertEqual(<<120|121>>, app.total(100))
  expected: [total, vat]
pinned_with_approx:
  core: *vat
  app: *total
  test: |
    def test_it():
        gross = app.total(100)
        assert gross == pytest.approx(<<120|121>>)
  expected: [total, vat]
only_one_member_is_pinned:
  core: *vat
  app: |
    def total(net):
        return net + core.vat()
    def refund(net):
        return -net - core.vat()
  test: |
    def test_total():
        assert app.total(100) == <<120|121>>
    def test_refund():
        assert app.refund(100) < 0
  unexpected: [refund]
renamed_local_pins_nothing:
  core: *vat
  app: *total
  test: |
    def test_it():
        <<x|gross>> = app.total(100)
        assert <<x|gross>> > 100
  unexpected: [total]
renamed_test_pins_nothing:
  core: *vat
  app: *total
  test: |
    def <<test_it|test_total_exceeds_net>>():
        assert app.total(100) > 100
  unexpected: [total]
assertion_message_pins_nothing:
  core: *vat
  app: *total
  test: |
    def test_it():
        assert app.total(100) > 100<<|, "tax is added">>
  unexpected: [total]
added_row_pins_nothing:
  core: *vat
  app: *total
  test: |
    @pytest.mark.parametrize("net", [<<|5, >>100])
    def test_it(net):
        assert app.total(net) > net
  unexpected: [total]
other_rows:
  core: &same |
    def vat():
        return <<20|10 + 10>>
  app: *total
  test: |
    @pytest.mark.parametrize("order", [{"net": <<1|7>>}, {"net": <<2|1>>}])
    def test_it(order):
        assert app.total(order["net"])
  expected: []
other_fixture:
  core: *same
  app: *total
  test: |
    @pytest.fixture
    def amount():
        return <<1|7>>
    @pytest.fixture
    def net(amount):
        return amount * 2
    def test_it(net):
        assert app.total(net)
  expected: []
other_set_up:
  core: *same
  app: *total
  test: |
    import unittest
    class TestTotal(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.net = <<1|7>>
        def test_it(self):
            for extra in (1, 2):
                with self.subTest(extra=extra):
                    self.assertTrue(app.total(self.net + extra))
  expected: []
other_mock:
  core: *same
  app: |
    def shipping():
        return 1
    def total(net):
        return net + core.vat() + shipping()
  test: |
    def test_it(monkeypatch):
        monkeypatch.setattr(app, "shipping", lambda: <<3|4>>)
        assert app.total(1)
  expected: []
deleted_and_skipped:
  core: *same
  app: *total
  test: |
    def test_kept():
        assert app.total(1)
    <<def test_deleted(): assert app.total(2)|>>
    <<|@pytest.mark.skip>>
    def test_skipped():
        assert app.total(3)
  lost: [test_deleted, test_skipped]
new_test_fails:
  core: *same
  app: *total
  test: |
    def test_old():
        assert app.total(1)
    <<|def test_new(): assert app.total(1) == 0>>
  regressed: [test_new]
fixed_and_still_failing:
  core: *vat
  test: |
    def test_fixed():
        assert core.vat() == 21
    def test_still_failing():
        assert core.vat() == 0
  fixed: [test_fixed]
teardown_fails:
  core: *vat
  test: |
    @pytest.fixture
    def audited():
        yield
        assert core.vat() == 20
    def test_it(audited):
        pass
  regressed: [test_it]
pinned_exception:
  core: |
    def check():
        raise <<KeyError|ValueError>>("no")
  app: |
    def submit():
        core.check()
  test: |
    def test_it():
        with pytest.raises(<<KeyError|ValueError>>):
            app.submit()
  expected: [check, submit]
pinned_in_a_golden_file:
  core: *vat
  app: *total
  files:
    tests/PKG.txt: "<<120|121>>"
  test: |
    import pathlib
    def test_it():
        assert str(app.total(100)) == pathlib.Path(__file__).with_name("PKG.txt").read_text()
  expected: [total, vat]
pinned_for_other_inputs_only:
  core: *vat
  app: *total
  test: |
    def test_pinned():
        assert app.total(100) == <<120|121>>
    def test_loose():
        assert app.total(5) > 5
  unexpected: [total]
unrelated_assertion_in_another_test:
  core: *vat
  app: *total
  test: |
    def test_other():
        assert len("ab") <<== 2|> 1>>
    def test_loose():
        assert app.total(5) > 5
  unexpected: [total]
other_module_constant:
  core: *same
  app: *total
  test: |
    AMOUNT = <<1|7>>
    class TestTotal:
        def setup_method(self):
            self.net = AMOUNT
        def test_it(self):
            assert app.total(self.net)
  expected: []
other_environment:
  core: *same
  app: |
    import os
    def total():
        return int(os.environ["NET"]) + core.vat()
  test: |
    def test_it(monkeypatch):
        monkeypatch.setenv("NET", <<"1"|"7">>)
        assert app.total()
  expected: []
