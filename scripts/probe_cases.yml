# The edits that probe_benchmark.py measures, by release and group. docs/probe.md says how they were chosen.
# `shows` is an expression in the edited module whose value differs between the sides. The labels are model-labelled.

inflection==0.5.1:
  tuned:
    - target: inflection/__init__.py::_irregular
      line: 102
      edits:
        - ["if singular[0].upper() == plural[0].upper():", "if singular[0].lower() == plural[0].upper():"]
      shows: "_irregular('cat', 'cats'), PLURALS[:3]"
    - target: inflection/__init__.py::_irregular
      line: 107
      edits:
        - ["PLURALS.insert(0, (", "PLURALS.insert(1, ("]
      shows: "_irregular('ax', 'axen'), PLURALS[:3]"
    - target: inflection/__init__.py::_irregular.<locals>.caseinsensitive
      line: 100
      edits:
        - ["return ''.join('[' + char + char.upper() + ']' for char in string)", "return ''.join('[' + char + char.lower() + ']' for char in string)"]
      shows: "_irregular('cow', 'kine'), PLURALS[:3]"
  neutral:
    - target: inflection/__init__.py::ordinal
      edits:
        - ["number % 100 in (11, 12, 13)", "11 <= number % 100 <= 13"]
    - target: inflection/__init__.py::dasherize
      edits:
        - ["return word.replace('_', '-')", "return '-'.join(word.split('_'))"]
    - target: inflection/__init__.py::pluralize
      edits:
        - ["for rule, replacement in PLURALS:\n            if re.search(rule, word):\n                return re.sub(rule, replacement, word)", "for rule, replacement in PLURALS:\n            plural, count = re.subn(rule, replacement, word)\n            if count:\n                return plural"]

humanize==4.12.3:
  tuned:
    - target: src/humanize/time.py::naturaldelta
      line: 219
      edits:
        - ["if num_months == 1:", "if num_months == 2:"]
      shows: "naturaldelta(dt.timedelta(430))"
    - target: src/humanize/time.py::_carry
      line: 413
      edits:
        - ["return value1 + value2 / ratio, 0", "return value1 + value2 / ratio, -1"]
      shows: "_carry(1, 2, 3, Unit.DAYS, Unit.DAYS, [])"
    - target: src/humanize/i18n.py::activate
      line: 76
      edits:
        - ["if locale is None or locale.startswith(\"en\"):", "if not locale or locale.startswith(\"en\"):"]
      shows: "type(activate(''))"
    - target: src/humanize/time.py::naturaldate
      line: 337
      edits:
        - ["if delta.days >= 5 * 365 / 12:", "if delta.days >= 5 * 364 / 12:"]
      shows: "naturaldate(dt.date.today() + dt.timedelta(152))"
    - target: src/humanize/number.py::metric
      line: 577
      edits:
        - ["if exponent >= 33 or exponent < -30:", "if exponent > 33 or exponent < -30:"]
      shows: "metric(2e33)"
    - target: src/humanize/number.py::intword
      line: 252
      edits:
        - ["if value < power:", "if value <= power:"]
      shows: "intword(10**100)"
    - target: src/humanize/time.py::_suppress_lower_units
      line: 459
      edits:
        - ["if unit == min_unit:", "if unit != min_unit:"]
      shows: "sorted(_suppress_lower_units(Unit.SECONDS, []))"
  neutral:
    - target: src/humanize/filesize.py::naturalsize
      edits:
        - ["1024 if (gnu or binary) else 1000", "1000 if not (gnu or binary) else 2**10"]
        - ["unit = base**i", "unit = pow(base, i)"]
    - target: src/humanize/lists.py::natural_list
      edits:
        - ["    elif len(items) == 2:\n        return f\"{str(items[0])} and {str(items[1])}\"\n", ""]
    - target: src/humanize/time.py::naturalday
      edits:
        - ["delta = value - dt.date.today()\n\n    if delta.days == 0:", "delta = -(dt.date.today() - value)\n\n    if not delta:"]
    - target: src/humanize/number.py::apnumber
      edits:
        - ["if not 0 <= value < 10:", "if value not in range(10):"]

isodate==0.7.2:
  tuned:
    - target: src/isodate/duration.py::max_days_in_month
      line: 33
      edits:
        - ["if month in (1, 3, 5, 7, 8, 10, 12):", "if month in (1, 3, 5, 6, 8, 10, 12):"]
      shows: "max_days_in_month(2001, 7)"
    - target: src/isodate/isodates.py::parse_date
      line: 191
      edits:
        - ["sign * int(groups[\"year\"]), int(groups[\"month\"]) or defaultmonth, day", "sign * int(groups[\"year\"]), int(groups['month']), day"]
      shows: "parse_date('2000-00-01')"
    - target: src/isodate/isodates.py::parse_date
      line: 163
      edits:
        - ["sign = (groups[\"sign\"] == \"-\" and -1) or 1", "sign = (groups['sign'] == '-') or 1"]
      shows: "parse_date('-002000-01-01', 6, True)"
    - target: src/isodate/duration.py::Duration.__eq__
      line: 282
      edits:
        - ["if self.years == 0 and self.months == 0:", "if self.years == 0 or self.months == 0:"]
      shows: "Duration(days=1, years=1) == timedelta(1)"
    - target: src/isodate/isostrf.py::_strfduration
      line: 95
      edits:
        - ["def _strfduration(tdt, format, yeardigits=4):", "def _strfduration(tdt, format, yeardigits=5):"]
      shows: "_strfduration(Duration(years=1), '%Y')"
    - target: src/isodate/duration.py::Duration.__ne__
      line: 299
      edits:
        - ["if self.years == 0 and self.months == 0:", "if self.years == 0 and self.months != 0:"]
      shows: "Duration(days=1) != timedelta(1)"
    - target: src/isodate/isotzinfo.py::parse_tzinfo
      line: 53
      edits:
        - ["int(groups[\"tzhour\"] or 0),", "int(groups['tzhour'] and 0),"]
      shows: "parse_tzinfo('+01:00').utcoffset(None)"
    - target: src/isodate/duration.py::max_days_in_month
      line: 35
      edits:
        - ["if month in (4, 6, 9, 11):", "if month in (4, 6, 9, 12):"]
      shows: "max_days_in_month(2001, 11)"
    - target: src/isodate/isotzinfo.py::tz_isoformat
      line: 83
      edits:
        - ["if hours > 99:", "if hours >= 99:"]
      shows: "tz_isoformat(datetime.datetime(2000, 1, 1, tzinfo=FixedOffset(99)))"
    - target: src/isodate/duration.py::Duration.__eq__
      line: 282
      edits:
        - ["if self.years == 0 and self.months == 0:", "if self.years == 0:"]
      shows: "Duration(days=1, months=1) == timedelta(1)"
  neutral:
    - target: src/isodate/duration.py::max_days_in_month
      edits:
        - ["((year % 400) == 0) or ((year % 100) != 0) and ((year % 4) == 0)", "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"]
    - target: src/isodate/isotzinfo.py::build_tzinfo
      edits:
        - ["((tzsign == \"-\") and -1) or 1", "-1 if tzsign == \"-\" else 1"]
        - ["tzname is None or tzname == \"\"", "tzname in (None, \"\")"]
    - target: src/isodate/tzinfo.py::FixedOffset.utcoffset
      edits:
        - ["self.__offset = timedelta", "self._delta = timedelta"]
        - ["return self.__offset", "return self._delta"]

semver==3.0.4:
  tuned:
    - target: src/semver/version.py::Version.match
      line: 599
      edits:
        - ["\"<=\": (-1, 0),", "\"<=\": (-1, -1),"]
      shows: "Version(1).match('<=1.0.0')"
    - target: src/semver/version.py::Version.is_compatible
      line: 729
      edits:
        - ["if (0 == self.major == other.major) and (self[:4] != other[:4]):", "if (0 == self.major == other.major) and (self[:4] != other[:5]):"]
      shows: "Version(0, 1).is_compatible(Version(0, 1))"
    - target: src/semver/version.py::Version.match
      line: 582
      edits:
        - ["elif match_expr and match_expr[0] in \"0123456789\":", "elif match_expr:"]
      shows: "Version(1).match('x')"
    - target: src/semver/version.py::Version.next_version
      line: 450
      edits:
        - ["if (version.prerelease or version.build) and (", "if (version.prerelease) and ("]
      shows: "Version(1, build='b').next_version('patch')"
    - target: src/semver/version.py::Version.is_compatible
      line: 729
      edits:
        - ["if (0 == self.major == other.major) and (self[:4] != other[:4]):", "if (0 == self.major == other.major) and (self[:5] != other[:4]):"]
      shows: "Version(0, 1).is_compatible(Version(0, 1))"
    - target: src/semver/version.py::Version.__init__
      line: 137
      edits:
        - ["self._prerelease = None if prerelease is None else str(prerelease)", "self._prerelease = None if not prerelease else str(prerelease)"]
      shows: "Version(1, prerelease='').prerelease"
  neutral:
    - target: src/semver/version.py::_cmp
      edits:
        - ["return (a > b) - (a < b)", "return 1 if a > b else -1 if a < b else 0"]
    - target: src/semver/version.py::Version.__str__
      edits:
        - ["\"%d.%d.%d\" % (self.major, self.minor, self.patch)", "\".\".join(map(str, self.to_tuple()[:3]))"]
    - target: src/semver/version.py::Version.bump_minor
      edits:
        - ["cls(self._major, self._minor + 1)", "cls(major=self.major, minor=1 + self.minor, patch=0)"]
    - target: src/semver/version.py::Version._increment_string
      edits:
        - ["max(end - len(next_), start)", "end - min(len(next_), end - start)"]

cachetools==5.5.2:
  tuned:
    - target: src/cachetools/func.py::ttl_cache
      line: 111
      edits:
        - ["def ttl_cache(maxsize=128, ttl=600, timer=time.monotonic, typed=False):", "def ttl_cache(maxsize=128, ttl=599, timer=time.monotonic, typed=False):"]
      shows: "ttl_cache()(abs).cache.ttl"
    - target: src/cachetools/func.py::ttl_cache
      line: 111
      edits:
        - ["def ttl_cache(maxsize=128, ttl=600, timer=time.monotonic, typed=False):", "def ttl_cache(maxsize=129, ttl=600, timer=time.monotonic, typed=False):"]
      shows: "ttl_cache()(abs).cache_parameters()"
    - target: src/cachetools/keys.py::methodkey
      line: 48
      edits:
        - ["return hashkey(*args, **kwargs)", "return hashkey(*args)"]
      shows: "methodkey(None, a=1)"
    - target: src/cachetools/__init__.py::TTLCache.__iter__
      line: 451
      edits:
        - ["if time < curr.expires:", "if time <= curr.expires:"]
      shows: "(cache := TTLCache(1, 0, lambda: 0)).update(a=1), list(cache)"
    - target: src/cachetools/func.py::lru_cache
      line: 66
      edits:
        - ["def lru_cache(maxsize=128, typed=False):", "def lru_cache(maxsize=129, typed=False):"]
      shows: "lru_cache()(abs).cache_parameters()"
    - target: src/cachetools/__init__.py::TLRUCache.expire
      line: 595
      edits:
        - ["if time is None:", "if not time:"]
      shows: "(cache := TLRUCache(1, lambda *_: 1, iter([0, 5]).__next__)).update(a=1), cache.expire(0)"
  neutral:
    - target: src/cachetools/__init__.py::Cache.__setitem__
      edits:
        - ["if key in self.__data:\n            diffsize = size - self.__size[key]\n        else:\n            diffsize = size", "diffsize = size - (self.__size[key] if key in self.__data else 0)"]
    - target: src/cachetools/__init__.py::Cache.get
      edits:
        - ["if key in self:\n            return self[key]\n        else:\n            return default", "return default if key not in self else self[key]"]
    - target: src/cachetools/keys.py::hashkey
      edits:
        - ["_HashedTuple(args + sum(sorted(kwargs.items()), _kwmark))", "_HashedTuple((*args, *_kwmark, *(x for pair in sorted(kwargs.items()) for x in pair)))"]

parse==1.20.2:
  tuned:
    - target: parse.py::FixedTzOffset.__eq__
      line: 141
      edits:
        - ["return self._name == other._name and self._offset == other._offset", "return self._name == other._name"]
      shows: "FixedTzOffset(1, 'a') == FixedTzOffset(2, 'a')"
    - target: parse.py::Parser.__repr__
      line: 440
      edits:
        - ["return \"<%s %r>\" % (self.__class__.__name__, self._format[:17] + \"...\")", "return \"<%s %r>\" % (self.__class__.__name__, self._format[:17] - '...')"]
      shows: "Parser('a' * 30)"
    - target: parse.py::Parser.findall
      line: 527
      edits:
        - ["self, string, pos=0, endpos=None, extra_types=None, evaluate_result=True", "self, string, pos=1, endpos=None, extra_types=None, evaluate_result=True"]
      shows: "list(Parser('{:d}').findall('12'))"
    - target: parse.py::Parser._handle_field
      line: 796
      edits:
        - ["self._group_index += 5", "self._group_index += 4"]
      shows: "parse('{:ts} {:d}', 'Nov 21 10:21:36 5')[1]"
    - target: parse.py::extract_format
      line: 365
      edits:
        - ["zero = False", "zero = True"]
      shows: "extract_format('d', {})"
    - target: parse.py::Parser._handle_field
      line: 796
      edits:
        - ["self._group_index += 5", "pass"]
      shows: "parse('{:ts} {:d}', 'Nov 21 10:21:36 5')[1]"
    - target: parse.py::FixedTzOffset.__init__
      line: 123
      edits:
        - ["self._offset = timedelta(minutes=offset)", "self._offset = timedelta()"]
      shows: "FixedTzOffset(60, 'a').utcoffset(None)"
    - target: parse.py::extract_format
      line: 363
      edits:
        - ["format = format[1:]", "format = format[2:]"]
      shows: "extract_format('+5d', {})"
    - target: parse.py::Parser.__repr__
      line: 439
      edits:
        - ["if len(self._format) > 20:", "if len(self._format) > 19:"]
      shows: "Parser('a' * 20)"
    - target: parse.py::ResultIterator.__init__
      line: 908
      edits:
        - ["def __init__(self, parser, string, pos, endpos, evaluate_result=True):", "def __init__(self, parser, string, pos, endpos, evaluate_result=False):"]
      shows: "ResultIterator(None, '', 0, 0).evaluate_result"
  neutral:
    - target: parse.py::Parser._to_group_name
      edits:
        - ["field.replace(\".\", \"_\").replace(\"[\", \"_\").replace(\"]\", \"_\").replace(\"-\", \"_\")", "re.sub(r\"[.\\[\\]-]\", \"_\", field)"]
    - target: parse.py::Result.__getitem__
      edits:
        - ["if isinstance(item, (int, slice)):\n            return self.fixed[item]\n        return self.named[item]", "return (self.fixed if isinstance(item, (int, slice)) else self.named)[item]"]
    - target: parse.py::Parser.parse
      edits:
        - ["m = self._match_re.match(string)\n        if m is None:", "m = self._match_re.match(string, 0)\n        if not m:"]

toolz==1.0.0:
  tuned:
    - target: toolz/functoolz.py::curry.__reduce__
      line: 365
      edits:
        - ["if isinstance(obj, curry) and obj.func is func:", "if isinstance(obj, curry):"]
      shows: "(f := lambda: 0), setattr(f, '__module__', 'toolz.curried'), setattr(f, '__qualname__', 'map'), curry(f).__reduce__()[1][5]"
    - target: toolz/functoolz.py::_restore_curry
      line: 387
      edits:
        - ["obj = cls(func, *args, **(kwargs or {}))", "obj = cls(func, *args, **(kwargs and {}))"]
      shows: "_restore_curry(curry, max, (), {'key': abs}, (), None).keywords"
    - target: toolz/itertoolz.py::_merge_sorted_binary
      line: 156
      edits:
        - ["if val2 < val1:", "if val2 <= val1:"]
      shows: "list(merge_sorted([1], [1.0]))"
    - target: toolz/functoolz.py::compose
      line: 580
      edits:
        - ["if len(funcs) == 1:", "if len(funcs) == 0:"]
      shows: "type(compose(abs))"
  neutral:
    - target: toolz/itertoolz.py::frequencies
      edits:
        - ["d = collections.defaultdict(int)\n    for item in seq:\n        d[item] += 1\n    return dict(d)", "return dict(collections.Counter(iter(seq)))"]
    - target: toolz/itertoolz.py::take
      edits:
        - ["return itertools.islice(seq, n)", "return (item for item in itertools.islice(seq, n))"]
    - target: toolz/dicttoolz.py::valmap
      edits:
        - ["rv.update(zip(d.keys(), map(func, d.values())))", "for key, value in d.items():\n        rv[key] = func(value)"]
    - target: toolz/dicttoolz.py::assoc
      edits:
        - ["def assoc(d, key, value, factory=dict)", "def assoc(mapping, key, value, factory=dict)"]
        - ["d2.update(d)\n    d2[key] = value\n    return d2", "d2.update(mapping)\n    d2[key] = value\n    return d2"]
