# The edits that probe_benchmark.py measures, by release and group. docs/probe.md says how they were chosen.
# An edit is a line, the words that begin on it (`…` stands for what lies between), and their replacement.
# `shows` is an expression in the edited module whose value differs between the sides. The labels are model-labelled.

inflection==0.5.1:
  tuned:
    - target: inflection/__init__.py::_irregular
      edits: [[102, "upper", "lower"]]
      shows: "_irregular('cat', 'cats'), PLURALS[:3]"
    - target: inflection/__init__.py::_irregular
      edits: [[107, "(0,", "(1,"]]
      shows: "_irregular('ax', 'axen'), PLURALS[:3]"
    - target: inflection/__init__.py::_irregular.<locals>.caseinsensitive
      edits: [[100, "upper", "lower"]]
      shows: "_irregular('cow', 'kine'), PLURALS[:3]"
  neutral:
    - target: inflection/__init__.py::ordinal
      edits: [[226, "number % 100 in (11, 12, 13)", "11 <= number % 100 <= 13"]]
    - target: inflection/__init__.py::dasherize
      edits: [[180, "word.replace('_', '-'", "'-'.join(word.split('_')"]]
    - target: inflection/__init__.py::pluralize
      edits: [[304, "if …replacement, word)", "plural, count = re.subn(rule, replacement, word)\n            if count:\n                return plural"]]

humanize==4.12.3:
  tuned:
    - target: src/humanize/time.py::naturaldelta
      edits: [[219, " 1:", " 2:"]]
      shows: "naturaldelta(dt.timedelta(430))"
    - target: src/humanize/time.py::_carry
      edits: [[413, ", 0", ", -1"]]
      shows: "_carry(1, 2, 3, Unit.DAYS, Unit.DAYS, [])"
    - target: src/humanize/i18n.py::activate
      edits: [[76, "locale is None", "not locale"]]
      shows: "type(activate(''))"
    - target: src/humanize/time.py::naturaldate
      edits: [[337, "365", "364"]]
      shows: "naturaldate(dt.date.today() + dt.timedelta(152))"
    - target: src/humanize/number.py::metric
      edits: [[577, ">= ", "> "]]
      shows: "metric(2e33)"
    - target: src/humanize/number.py::intword
      edits: [[252, " < power", " <= power"]]
      shows: "intword(10**100)"
    - target: src/humanize/time.py::_suppress_lower_units
      edits: [[459, " ==", " !="]]
      shows: "sorted(_suppress_lower_units(Unit.SECONDS, []))"
  neutral:
    - target: src/humanize/filesize.py::naturalsize
      edits: [[85, "1024 … 1000", "1000 if not (gnu or binary) else 2**10"], [100, "base**i", "pow(base, i)"]]
    - target: src/humanize/lists.py::natural_list
      edits: [[33, "    elif…\"\n", ""]]
    - target: src/humanize/time.py::naturalday
      edits: [[310, "value … 0", "-(dt.date.today() - value)\n\n    if not delta"]]
    - target: src/humanize/number.py::apnumber
      edits: [[310, "not 0 <= value < 10", "value not in range(10)"]]

isodate==0.7.2:
  tuned:
    - target: src/isodate/duration.py::max_days_in_month
      edits: [[33, " 7,", " 6,"]]
      shows: "max_days_in_month(2001, 7)"
    - target: src/isodate/isodates.py::parse_date
      edits: [[191, "\"month\"]) or defaultmonth", "'month'])"]]
      shows: "parse_date('2000-00-01')"
    - target: src/isodate/isodates.py::parse_date
      edits: [[163, "\"sign\"] == \"-\" and -1", "'sign'] == '-'"]]
      shows: "parse_date('-002000-01-01', 6, True)"
    - target: src/isodate/duration.py::Duration.__eq__
      edits: [[282, "and", "or"]]
      shows: "Duration(days=1, years=1) == timedelta(1)"
    - target: src/isodate/isostrf.py::_strfduration
      edits: [[95, "=4)", "=5)"]]
      shows: "_strfduration(Duration(years=1), '%Y')"
    - target: src/isodate/duration.py::Duration.__ne__
      edits: [[299, "months == ", "months != "]]
      shows: "Duration(days=1) != timedelta(1)"
    - target: src/isodate/isotzinfo.py::parse_tzinfo
      edits: [[53, "\"tzhour\"] or", "'tzhour'] and"]]
      shows: "parse_tzinfo('+01:00').utcoffset(None)"
    - target: src/isodate/duration.py::max_days_in_month
      edits: [[35, "11", "12"]]
      shows: "max_days_in_month(2001, 11)"
    - target: src/isodate/isotzinfo.py::tz_isoformat
      edits: [[83, " > 99", " >= 99"]]
      shows: "tz_isoformat(datetime.datetime(2000, 1, 1, tzinfo=FixedOffset(99)))"
    - target: src/isodate/duration.py::Duration.__eq__
      edits: [[282, " and self.months == 0", ""]]
      shows: "Duration(days=1, months=1) == timedelta(1)"
  neutral:
    - target: src/isodate/duration.py::max_days_in_month
      edits: [[37, "((…4)", "year % 4 == 0 and (year % 100 != 0 or year % 400"]]
    - target: src/isodate/isotzinfo.py::build_tzinfo
      edits: [[32, "((tzsign == \"-\") and -1) or", "-1 if tzsign == \"-\" else"], [28, "is None or tzname == \"\"", "in (None, \"\")"]]
    - target: src/isodate/tzinfo.py::FixedOffset.utcoffset
      edits: [[72, "__offset", "_delta"], [79, "__offset", "_delta"]]

semver==3.0.4:
  tuned:
    - target: src/semver/version.py::Version.match
      edits: [[599, " 0)", " -1)"]]
      shows: "Version(1).match('<=1.0.0')"
    - target: src/semver/version.py::Version.is_compatible
      edits: [[729, "[:4])", "[:5])"]]
      shows: "Version(0, 1).is_compatible(Version(0, 1))"
    - target: src/semver/version.py::Version.match
      edits: [[582, " and…0123456789\"", ""]]
      shows: "Version(1).match('x')"
    - target: src/semver/version.py::Version.next_version
      edits: [[450, " or version.build", ""]]
      shows: "Version(1, build='b').next_version('patch')"
    - target: src/semver/version.py::Version.is_compatible
      edits: [[729, ":4]", ":5]"]]
      shows: "Version(0, 1).is_compatible(Version(0, 1))"
    - target: src/semver/version.py::Version.__init__
      edits: [[137, "prerelease is None", "not prerelease"]]
      shows: "Version(1, prerelease='').prerelease"
  neutral:
    - target: src/semver/version.py::_cmp
      edits: [[59, "(a > b) - (a < b)", "1 if a > b else -1 if a < b else 0"]]
    - target: src/semver/version.py::Version.__str__
      edits: [[534, "%d….patch", ".\".join(map(str, self.to_tuple()[:3])"]]
    - target: src/semver/version.py::Version.bump_minor
      edits: [[292, "self._major, self._minor + 1", "major=self.major, minor=1 + self.minor, patch=0"]]
    - target: src/semver/version.py::Version._increment_string
      edits: [[263, "max(end - len(next_),", "end - min(len(next_), end -"]]

cachetools==5.5.2:
  tuned:
    - target: src/cachetools/func.py::ttl_cache
      edits: [[111, "600", "599"]]
      shows: "ttl_cache()(abs).cache.ttl"
    - target: src/cachetools/func.py::ttl_cache
      edits: [[111, "128", "129"]]
      shows: "ttl_cache()(abs).cache_parameters()"
    - target: src/cachetools/keys.py::methodkey
      edits: [[48, ", **kwargs", ""]]
      shows: "methodkey(None, a=1)"
    - target: src/cachetools/__init__.py::TTLCache.__iter__
      edits: [[451, " < curr", " <= curr"]]
      shows: "(cache := TTLCache(1, 0, lambda: 0)).update(a=1), list(cache)"
    - target: src/cachetools/func.py::lru_cache
      edits: [[66, "128", "129"]]
      shows: "lru_cache()(abs).cache_parameters()"
    - target: src/cachetools/__init__.py::TLRUCache.expire
      edits: [[595, "time is None", "not time"]]
      shows: "(cache := TLRUCache(1, lambda *_: 1, iter([0, 5]).__next__)).update(a=1), cache.expire(0)"
  neutral:
    - target: src/cachetools/__init__.py::Cache.__setitem__
      edits: [[80, "if …else:\n            diffsize = size", "diffsize = size - (self.__size[key] if key in self.__data else 0)"]]
    - target: src/cachetools/__init__.py::Cache.get
      edits: [[106, "if … default", "return default if key not in self else self[key]"]]
    - target: src/cachetools/keys.py::hashkey
      edits: [[41, "args … _kwmark", "(*args, *_kwmark, *(x for pair in sorted(kwargs.items()) for x in pair)"]]

parse==1.20.2:
  tuned:
    - target: parse.py::FixedTzOffset.__eq__
      edits: [[141, " and…other._offset", ""]]
      shows: "FixedTzOffset(1, 'a') == FixedTzOffset(2, 'a')"
    - target: parse.py::Parser.__repr__
      edits: [[440, "+ \"...\"", "- '...'"]]
      shows: "Parser('a' * 30)"
    - target: parse.py::Parser.findall
      edits: [[527, "=0,", "=1,"]]
      shows: "list(Parser('{:d}').findall('12'))"
    - target: parse.py::Parser._handle_field
      edits: [[796, "= 5", "= 4"]]
      shows: "parse('{:ts} {:d}', 'Nov 21 10:21:36 5')[1]"
    - target: parse.py::extract_format
      edits: [[365, "False", "True"]]
      shows: "extract_format('d', {})"
    - target: parse.py::Parser._handle_field
      edits: [[796, "self._group_index += 5", "pass"]]
      shows: "parse('{:ts} {:d}', 'Nov 21 10:21:36 5')[1]"
    - target: parse.py::FixedTzOffset.__init__
      edits: [[123, "minutes=offset", ""]]
      shows: "FixedTzOffset(60, 'a').utcoffset(None)"
    - target: parse.py::extract_format
      edits: [[363, "[1:", "[2:"]]
      shows: "extract_format('+5d', {})"
    - target: parse.py::Parser.__repr__
      edits: [[439, "20", "19"]]
      shows: "Parser('a' * 20)"
    - target: parse.py::ResultIterator.__init__
      edits: [[908, "True", "False"]]
      shows: "ResultIterator(None, '', 0, 0).evaluate_result"
  neutral:
    - target: parse.py::Parser._to_group_name
      edits: [[622, "field.…-\", \"_\"", "re.sub(r\"[.\\[\\]-]\", \"_\", field"]]
    - target: parse.py::Result.__getitem__
      edits: [[875, "if ….named", "return (self.fixed if isinstance(item, (int, slice)) else self.named)"]]
    - target: parse.py::Parser.parse
      edits: [[494, ")\n        if m is None", ", 0)\n        if not m"]]

toolz==1.0.0:
  tuned:
    - target: toolz/functoolz.py::curry.__reduce__
      edits: [[365, " and obj.func is func", ""]]
      shows: "(f := lambda: 0), setattr(f, '__module__', 'toolz.curried'), setattr(f, '__qualname__', 'map'), curry(f).__reduce__()[1][5]"
    - target: toolz/functoolz.py::_restore_curry
      edits: [[387, "or", "and"]]
      shows: "_restore_curry(curry, max, (), {'key': abs}, (), None).keywords"
    - target: toolz/itertoolz.py::_merge_sorted_binary
      edits: [[156, " < val1", " <= val1"]]
      shows: "list(merge_sorted([1], [1.0]))"
    - target: toolz/functoolz.py::compose
      edits: [[580, " 1:", " 0:"]]
      shows: "type(compose(abs))"
  neutral:
    - target: toolz/itertoolz.py::frequencies
      edits: [[547, "d …(d", "return dict(collections.Counter(iter(seq))"]]
    - target: toolz/itertoolz.py::take
      edits: [[328, "itertools.islice(seq, n", "(item for item in itertools.islice(seq, n)"]]
    - target: toolz/dicttoolz.py::valmap
      edits: [[85, "rv.…)))", "for key, value in d.items():\n        rv[key] = func(value"]]
    - target: toolz/dicttoolz.py::assoc
      edits: [[185, "(d,", "(mapping,"], [196, "(d)", "(mapping)"]]

webcolors==24.11.1:
  held-out:
    - target: src/webcolors/_html5.py::html5_parse_legacy_color
      edits: [[237, "length -= 1", "pass"]]
      shows: "html5_parse_legacy_color('000000000')"
    - target: src/webcolors/_conversion.py::rgb_to_rgb_percent
      edits: [[300, "16", "17"]]
      shows: "rgb_to_rgb_percent((16, 0, 0))"
    - target: src/webcolors/_normalization.py::_normalize_percent_rgb
      edits: [[97, " 100 ", " 101 "]]
      shows: "_normalize_percent_rgb('101%')"
  held-out-neutral:
    - target: src/webcolors/_normalization.py::_normalize_integer_rgb
      edits: [[61, "< 0 else", "< 1 else"]]
    - target: src/webcolors/_html5.py::html5_parse_simple_color
      edits: [[81, ":7]", ":8]"]]

schedule==1.2.2:
  held-out:
    - target: schedule/__init__.py::Job.at
      edits: [[498, " is not None", ""]]
      shows: "Job(1).day.at('10:00', '').at_time"
    - target: schedule/__init__.py::Job._schedule_next_run
      edits: [[710, ">= ", "> "]]
      shows: "Job(2).to(2).seconds._schedule_next_run()"
    - target: schedule/__init__.py::run_all
      edits: [[857, " 0)", " 1)"]]
      shows: "run_all.__defaults__"
    - target: schedule/__init__.py::Job.until
      edits: [[638, " < datetime", " <= datetime"]]
      shows: "__import__('freezegun').freeze_time('2030-01-01')(lambda: Job(1).until('2030-01-01').cancel_after)()"
  held-out-neutral:
    - target: schedule/__init__.py::Job.__repr__
      edits: [[295, " is not None", ""]]
    - target: schedule/__init__.py::Job._move_to_at_time
      edits: [[754, "self.at_time is None", "not self.at_time"]]

itsdangerous==2.2.0:
  held-out:
    - target: src/itsdangerous/exc.py::BadData.__init__
      edits: [[15, "super().__init__(message)", "pass"]]
      shows: "BadData(message='a').args"
    - target: src/itsdangerous/signer.py::Signer.derive_key
      edits: [[195, "secret_key is None", "not secret_key"]]
      shows: "Signer('a').derive_key('')"
    - target: src/itsdangerous/signer.py::Signer.__init__
      edits: [[165, "digest_method is None", "not digest_method"]]
      shows: "Signer('a', digest_method='').digest_method"
    - target: src/itsdangerous/exc.py::BadHeader.__init__
      edits: [[81, "super(…payload)", "pass"]]
      shows: "vars(BadHeader('a'))"
    - target: src/itsdangerous/serializer.py::Serializer.__init__
      edits: [[230, "fallback_signers is None", "not fallback_signers"]]
      shows: "Serializer('a', fallback_signers=(own := [])).fallback_signers is own"
  held-out-neutral:
    - target: src/itsdangerous/serializer.py::Serializer._loads_unsafe_impl
      edits: [[388, "load_payload_kwargs is None", "not load_payload_kwargs"]]

h11==0.14.0:
  held-out:
    - target: h11/_receivebuffer.py::ReceiveBuffer.__init__
      edits: [[51, "= 0", "= 1"]]
      shows: "vars(ReceiveBuffer())"
    - target: h11/_receivebuffer.py::ReceiveBuffer._extract
      edits: [[73, "= 0", "= 1"]]
      shows: "(buffer := ReceiveBuffer())._extract(0), vars(buffer)"
    - target: h11/_readers.py::_obsolete_line_fold
      edits: [[49, "last is None", "not last"]]
      shows: "list(_obsolete_line_fold([b'', b' a']))"
  held-out-neutral:
    - target: h11/_headers.py::normalize_and_validate
      edits: [[145, "False", "True"]]
    - target: h11/_connection.py::Connection._extract_next_receive_event
      edits: [[422, "event is None", "not event"]]
    - target: h11/_readers.py::Http10Reader.__call__
      edits: [[213, "data is None", "not data"]]

pathspec==0.12.1:
  held-out:
    - target: pathspec/util.py::TreeEntry.is_file
      edits: [[768, "True", "False"]]
      shows: "TreeEntry('a', 'a', os.stat('.'), os.stat(__file__)).is_file()"
    - target: pathspec/util.py::RecursionError.real_path
      edits: [[621, "[0]", "[1]"]]
      shows: "RecursionError('a', 'b', 'c').real_path"
    - target: pathspec/util.py::AlreadyRegisteredError.__init__
      edits: [[542, "super(…pattern_factory)", "pass"]]
      shows: "AlreadyRegisteredError(name='a', pattern_factory=str).args"
  held-out-neutral:
    - target: pathspec/util.py::match_file
      edits: [[375, "(file) is not None", "(file)"]]
    - target: pathspec/gitignore.py::GitIgnoreSpec._match_file
      edits: [[135, " is not None", ""]]
    - target: pathspec/util.py::_iter_tree_entries_next
      edits: [[273, " is not None", ""]]
