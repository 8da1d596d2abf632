# Secrets are hidden everywhere, and their changes are still found.
password_in_a_url:
  core: |
    def value():
        return "postgres://app:plum-tree-71@" + <<"old"|"new">> + ".invalid/main"
  app: &passes_on |
    def result():
        return core.value()
  test: &runs |
    def test_it():
        app.result()
  unexpected: [result]
  hides: [plum-tree]
changed_secret:
  core: |
    def value():
        return {"clientSecret": <<b"first-walnut"|b"other-walnut">>}
  app: *passes_on
  test: *runs
  unexpected: [result]
  hides: [walnut]
secret_in_a_message:
  core: |
    def log_in(password):
        raise PermissionError(f"<<wrong|bad>>: {password}")
  app: |
    def result():
        core.log_in("quince-jam-5")
  test: |
    def test_it():
        with pytest.raises(PermissionError):
            app.result()
  unexpected: [result]
  hides: [quince-jam]
secret_in_a_test_id:
  core: |
    def strength(password):
        return len(password) * <<2|3>>
  test: |
    @pytest.mark.parametrize("password", ["damson-gin-88"])
    def test_it(password):
        assert core.strength(password)
  expected: [strength]
  hides: [damson-gin]
secret_in_a_failure:
  core: |
    def header(api_key):
        return <<"Key "|"key ">> + api_key
  test: |
    def test_it():
        assert core.header("medlar-pie-42") == "Key medlar-pie-42"
  regressed: [test_it]
  hides: [medlar-pie]
secret_of_a_removed_test:
  core: ""
  test: |
    @pytest.mark.parametrize("url", ["none"<<, "ftp://ann:sloe-berry-9@files.invalid"|>>])
    def test_it(url):
        assert url
  lost: ["test_it[ftp://ann:<redacted>@files.invalid]"]
  hides: [sloe-berry]
secret_as_a_key:
  core: |
    def sessions(token):
        return {token: <<1|2>>}
  test: |
    def test_it():
        assert core.sessions("rowan-leaf-33")
  expected: [sessions]
  hides: [rowan-leaf]
secret_in_a_query:
  core: |
    def value():
        return "https://api.invalid/v<<1|2>>?access_token=hazel-nut-1234&page=2"
  app: *passes_on
  test: *runs
  unexpected: [result]
  hides: [hazel-nut]
harmless_names_stay:
  core: |
    class Token:
        def __init__(self, kind):
            self.kind = kind
    def value():
        return {"author": <<"Austen"|"Bronte">>, "sort_key": <<"title"|"year">>, "token": Token(<<"NAME"|"WORD">>)}
  app: *passes_on
  test: *runs
  unexpected: [result]
  shows: [Bronte, year, WORD]
secret_constant:
  core: |
    SIGNING_SECRET = "<<yarrow-root-1|yarrow-root-2>>"
  app: |
    def result():
        return "signed with " + core.SIGNING_SECRET
  test: *runs
  unexpected: [result]
  hides: [yarrow-root]
secret_in_a_header:
  core: |
    def value():
        return [("Authorization", "Token sorrel-leaf-77"), ("Accept", <<"text"|"json">>)]
  app: *passes_on
  test: *runs
  unexpected: [result]
  hides: [sorrel-leaf]
